#import "lib.typ": *
#import "verdicts.typ": report
#let ridge = row("confirmation/hypotheses", method: "auto_ridge")
#let default = row("confirmation/hypotheses", method: "auto_default")

= A second set of tasks

We chose #ridge.tasks further data sets by their shape alone, to confirm an earlier form of the method.
They have since helped to shape it, so their figures are optimistic too, and the tests below describe and
do not confirm. Of these tasks, #spelt(count("confirmation/datasets", split: "calendar")) are time series, scored only on dates later than any
row that the method sees. The task is the unit, because its targets share their sources. Each comparison
gets a two-sided Wilcoxon test on the tasks' log ratios of MSE, with Holm's correction over the two.
@forest and @confirmation show every task.

*The default model.* #report(default, [LightGBM, with its rounds tuned on held-out sources])

*The ridge model.* #report(ridge, [pooled IWLS])

#let over-ridge(method) = real("confirmation", method).relative_mse
#let above-ridge = rows("confirmation/tasks", scope: "shared", method: "auto_default", spoiled: false).filter(
  r => r.relative_mse > 1,
)
*Against plain pooling.* Relative to pooled ridge, the MSE is #fixed(over-ridge("pooled_iwls")) for pooled IWLS,
#fixed(over-ridge("tuned_lightgbm")) for tuned LightGBM, #fixed(over-ridge("auto_ridge")) for our ridge model and
#fixed(over-ridge("auto_default")) for our default. The default loses to pooled ridge on
#listed(above-ridge.map(r => [#raw(r.task) (#fixed(r.relative_mse))])).

#plot(9)[The two comparisons, task by task. A bar to the left of the dashes is a win, and one to the
  right a loss. The diamond is the geometric mean, with its 95% interval.] <forest>
#tabulate(
  load("tables/confirmation"),
  [The second set: the ridge model's MSE over pooled IWLS's, and the default model's over tuned
    LightGBM's. Losses are in bold.],
  ([Task], "task", raw), ([Label, by domain], "description"), ([Domains], "domains", str),
  ..(([Ridge], "auto_ridge"), ([Default], "auto_default")).map(
    column => (..column, x => if x > 1 { strong(fixed(x)) } else { fixed(x) }),
  ),
) <confirmation>

== Spoiled sources

#let spoiled(method) = real("confirmation", method, spoiled: true)
#let ours = spoiled("auto_ridge")
#let (hardest, share) = ours.pairs().filter(
  ((key, value)) => key.starts-with("caught_") and value != none,
).sorted(key: pair => pair.last()).first()
We damaged a fifth of the
sources, each in one of the ways named in @secondary. On the second set that multiplies the MSE
of pooled ridge by #two(spoiled("pooled_ridge").over_own_clean), and that of `auto`'s ridge model by #two(ours.over_own_clean)
(@spoiled). The gate rejects #percent(ours.caught) of the spoiled sources and
#percent(ours.wrongly_rejected) of the sound ones. It does worst on the damage
"#lower(words(hardest.trim("caught_", at: start)))", of which it catches #percent(share).

#tabulate(
  load("tables/spoiled"),
  [Spoiled sources. The MSE is given over that of pooled ridge on clean sources, and over the method's
    own. AP is the gate's average precision.],
  ([Tasks], "tasks"), ([Method], "method"), ([Over ridge], "relative_mse", two),
  ([Over own], "over_own_clean", two), ([AP], "auprc", two), ([Caught], "caught", percent),
  ([Sound rejected], "wrongly_rejected", percent),
) <spoiled>

== Coverage of the interval

#let covered = real("confirmation", "auto_ridge", scope: "own").covered
#let least = rows("confirmation/tasks", scope: "own", method: "auto_ridge", spoiled: false).sorted(
  key: r => r.covered,
).first()
On the clean second set the ridge model's 90% interval holds the target's MSE in #percent(covered)
of cases, which is #if covered < 0.9 [short of] else [no less than] its nominal level, and the default
model's in #percent(real("confirmation", "auto_default", scope: "own").covered) (@coverage). That is an average over
tasks, and no promise for any one: the lowest is #percent(least.covered), on #raw(least.task).

#plot(10)[The ridge model's gate, by kind of damage (left), and its interval's coverage on each task
  with clean sources (right). Dashes mark the nominal level.] <secondary>
#tabulate(
  load("tables/coverage"),
  [Coverage of the 90% interval. The score is its width plus a charge for misses, in log MSE; lower is
    better.],
  ([Tasks], "tasks"), ([Method], "method"), ([Covered], "covered", percent),
  ([Score], "interval_score", two), ([Covered, spoiled], "covered_spoiled", percent),
  ([Score, spoiled], "interval_score_spoiled", two),
) <coverage>
