"""The tool makes the edits that it says, and tells a kill from a survival."""

import ast

from theory.mutants.edits import mutants, sample
from theory.mutants.trials import HUNG, PACKAGE, Baseline, killer

SOURCE = '''LIMIT = 3

def f(x: list[1], π=True):
    """π."""
    x[0] += max(x, axis=0) * -π
    return f"{x + 1}"
'''
PROJECTION = "theory/audits/test_descent.py::test_projection_is_the_nearest_mixture"


def test_each_edit_changes_one_thing_inside_a_function(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/one.py").write_text(SOURCE, encoding="utf-8")
    made = {ast.unparse(ast.parse(m.applied(SOURCE.encode()))) for m in mutants(tmp_path)}
    edits = [("True", "False"), ("+=", "-="), ("max", "min"), ("* -", "/ -"), ("-π", "π")]
    assert made == {ast.unparse(ast.parse(SOURCE.replace(*edit))) for edit in edits}


def test_a_sample_is_seeded_and_outlives_other_changes():
    everyone = list(mutants(PACKAGE))
    drawn = sample(everyone, 20, 0)
    assert len({mutant.name for mutant in everyone}) == len(everyone)
    assert sample(drawn + [m for m in everyone[::2] if m not in drawn], 20, 0) == drawn
    assert sample(everyone, 20, 1) != drawn


def test_only_a_failing_test_kills():
    def first(function):
        return next(mutant for mutant in mutants(PACKAGE) if mutant.function == function)

    assert killer(first("project"), [PROJECTION], 300) == ""  # any shift of the point will do
    assert killer(first("projected_step"), [], 300) == ""
    assert killer(first("project"), [PROJECTION], 0.01) == HUNG
    wrong = next(m for m in mutants(PACKAGE) if m.after == "np.minimum(point - levels.max(), 0)")
    assert killer(wrong, [PROJECTION], 300) == PROJECTION


def test_the_last_killer_runs_first_and_the_budget_holds():
    mutant = next(mutants(PACKAGE))
    seconds = {"a::slow": 9, "a::quick": 1, "b::shares": 2, "b::sets_up": 3, "c::elsewhere": 0}
    ran = {mutant.node.lineno: ["a::slow|run", "a::quick|run", "b::sets_up|setup"]}
    baseline = Baseline(seconds, {str((PACKAGE / mutant.file).resolve()): ran})
    assert baseline.tests_for(mutant, {}, 4) == ["a::quick", "b::shares", "b::sets_up"]
    assert baseline.tests_for(mutant, {mutant.name: "a::slow"}, 4) == ["a::slow"]
