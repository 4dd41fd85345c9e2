"""The default method: gate the sources, backtest learners on those kept, and blend the learners."""

from sourcewise.auto.blanks import blanked
from sourcewise.auto.checks import features_in_reach
from sourcewise.auto.findings import findings
from sourcewise.auto.gate.screen import Screening
from sourcewise.auto.groups import History, own_history
from sourcewise.auto.learners.course import Course
from sourcewise.auto.panel import gather
from sourcewise.auto.parts import parts_of
from sourcewise.auto.placeholders import placeholders
from sourcewise.auto.reach import beyond_reach
from sourcewise.auto.recipe import Recipe
from sourcewise.auto.splits import split
from sourcewise.auto.training import train
from sourcewise.core.pool import Pool
from sourcewise.core.selection import Selection, Step, directly
from sourcewise.core.settings import Settings


def run(
    pool: Pool, settings: Settings, step: Step = directly, recipe: Recipe | None = None
) -> Selection:
    recipe, history = recipe or Recipe.of(settings.model), own_history(pool)
    screening = step(
        "diagnose", lambda pool, own, _: recipe.gate(pool, own), settings, pool, history.own
    )
    return step("fit", fit, settings, pool, screening, history, recipe)


def fit(
    pool: Pool, screening: Screening, history: History, recipe: Recipe, settings: Settings
) -> Selection:
    kept = pool.only(screening.sources.kept.to_numpy())
    fillers, (far, muted) = placeholders(kept), beyond_reach(kept)
    unused = [*fillers, *muted]
    few_rows_do = not (recipe.flexible or history.key or pool.many_levels)

    panel = gather(pool, screening.ranked(history.own), unused, history.key, few_rows_do)
    splits = split(panel)
    unhidden, (panel, teach) = panel, blanked(panel, splits, settings.random_state)
    plain = Course.of(unhidden, splits)
    courses = Course.of(panel, splits) if teach else plain, plain
    parts = parts_of(panel, splits)
    trained = train(panel, splits, parts, courses, recipe, pool.shared, settings.random_state)

    reach = features_in_reach(
        [pool.numbers[key] for key in far if key not in fillers],
        [pool.numbers[key] for key in muted if key not in fillers],
    )
    return findings(pool, screening, panel, splits, parts, trained, fillers, reach)
