#import "lib.typ": *
#let settings = params.settings.keys()

= Selection by backtest <method>

The weights in the original's score are set by hand, and nothing in a run checks them. Yet the sources have labels: hide one
source's, treat it as the target, and any way of fitting can be scored. `auto` is built on that.

+ *Gate.* A source is rejected if its labels depart from the others' consensus, in offset, slope, noise
  or misfit, by far more than sources usually do, both under a linear fit and under a curved one on a scale
  where effects can multiply. A dissenting minority is kept when the target clearly belongs with it.
+ *Learners.* A few ridge fits run from plain pooling to the nearest sources alone. The narrowest
  mixture minimises $"MMD"^2 + rho sum_k pi_k^2 slash "ESS"_k$, which unlike eq 11 is strongly convex.
  Some add curved terms, namely hinges and products of features. The default model adds three kinds of
  gradient-boosted trees, two of which also see each number less its mean in the row's own table.
+ *Backtest.* Each source near the target plays the target in turn, and meets what the target will: later
  dates, known groups, and its share of blanks and unseen levels. The blend starts from fixed weights, and
  moves from them as far as those stand-ins agree.
+ *Interval.* Each stand-in is scored again by a blend that it did not help to choose. Those errors
  give a 90% interval for the target's MSE.

So even `auto`'s ridge model is not linear in the features, while pooled ridge and pooled IWLS are. Part of
its gain over them comes from the curved terms and not from selection; @parts-section shows how much.

== Synthetic settings

#let versus(baseline, method: "auto") = {
  let tests = rows("evidence/significance", family: "ours", method: method, baseline: baseline)
  let decided = tests.filter(test => test.holm_p < level)
  let groups = (
    ([better in], decided.filter(test => test.mean_gap < 0)),
    ([worse in], decided.filter(test => test.mean_gap >= 0)),
    ([not distinguishable in], tests.filter(test => test.holm_p >= level)),
  ).filter(((_, found)) => found.len() > 0)
  groups.map(((verdict, found)) => [#verdict #listed(found.map(test => test.setting))]).join("; ")
}
Weights cannot help a linear model on A to C, where it is the true model, so we add a setting D with a
quadratic truth and no harmful source. @synthetic and @synthetic-figure give the errors on
#params.fresh.seeds fresh seeds. By corrected two-sided tests against pooled ridge, `auto` is
#versus("pooled_ridge"). Against the oracle's single source it is #versus("oracle"). The full
algorithm, against pooled IWLS, is #versus("pooled_iwls", method: "paper").

The curves and trees of `auto` can
express much of D's truth, which no baseline can, so D is no test of selection. These settings and seeds also
helped to shape the method. Its interval covers #span(settings.map(s => fresh(s, "auto", "covered")), percent)
of the tasks in a setting, at a mean width of
#span(settings.map(s => fresh(s, "auto", "relative_width")), fixed.with(digits: 1)) times the MSE. The interval
that we attach to the full algorithm covers
#span(settings.map(s => fresh(s, "paper", "covered")), percent).

#tabulate(
  load("tables/synthetic"), [Mean target MSE on fresh seeds. The first two rows cannot be deployed.],
  ([Method], "method"), ..settings.map(s => (s, s, fixed.with(digits: 4))),
) <synthetic>

== Development tasks

#let score(method) = fixed(real("real", method).relative_mse)
#let lost = rows("real/tasks", scope: "shared", method: "auto_ridge", spoiled: false).filter(
  r => r.relative_mse > 1,
)
In the original's real track the label is one feature less another, which a linear model recovers from
any source. We replace it with #count("real/datasets") public regression tasks, each with a natural
domain column (@data). Up to #params.real.targets domains take turns as the target; a method sees half
of the target's rows without labels, and is scored on the rest. We shaped `auto` on these tasks, so its
figures on them are optimistic.

Relative to pooled ridge, on the cases that every method ran (@real-figure, @development), the MSE is #score("published_stability_aware")
for the published selector, #score("paper") for the full algorithm, #score("pooled_iwls") for pooled
IWLS and #score("skada_kliep") with skada's KLIEP weights @skada. It is #score("auto_ridge") for `auto`'s
ridge model, which loses to pooled ridge on #if lost.len() == 0 [no task] else {
  listed(lost.map(r => raw(r.task)))
}. Pooled boosting has #score("pooled_boosting"), and `auto`'s default model #score("auto_default").

#plot(7)[Top: each development task (dots) and their geometric mean (bar). Bottom: checks of the other
  figures at their printed size, and of every data set. A failure would show as a cross and stop the
  build. The licence checked is that of the package that carries the data.] <real-figure>
#plot(8)[Target MSE on the fresh seeds, with #int(100 * params.statistics.confidence)% _t_
  intervals.] <synthetic-figure>
#tabulate(
  load("tables/development").filter(r => r.method != "Pooled ridge"),
  [MSE over pooled ridge's on the development tasks: the geometric mean over tasks, the 95th percentile
    over targets, and the worst task. The original's methods choose and weight as published, but fit an
    intercept. The best source in hindsight cannot be deployed.],
  ([Method], "method"), ([Mean], "relative_mse", fixed), ([95th], "p95_relative_mse", two),
  ([Worst task], "worst_task", raw), ([Its ratio], "worst_task_relative_mse", two),
) <development>

== What each part earns <parts-section>

#let variants = load("tables/parts")
#let (full, straight) = ("full", "no_curves").map(name => row("tables/parts", variant: name))
#let changes = (
  no_curves: "Linear candidates only",
  no_matching: "No mixture matched to the target",
  no_extrapolation: "No extrapolated mixture",
  no_own_levels: "No source has a level of its own",
  no_doubt: "No discount for doubt or noise",
  no_gate: "Every source is kept",
  no_backtest: "The fixed blend",
  no_blend: "The best candidate alone",
)
#let idle = variants.filter(r => r.variant != "full" and r.clean <= full.clean)
@parts changes one part of the ridge model at a time. On clean development tasks its MSE is
#change(full.clean) than pooled ridge's, and without the candidates that have curved terms it is #change(straight.clean).
#if full.clean < straight.clean and straight.clean < 1 [
  On a log scale, those candidates therefore account for
  #percent(1 - calc.ln(straight.clean) / calc.ln(full.clean)) of the gain.
] else if full.clean < 1 and straight.clean >= 1 [Those candidates therefore account for all of the gain.]
They also share their slopes between sources, and the ablation does not part the two effects.
In setting D, removing them takes the MSE from #fixed(full.D) to #fixed(straight.D).
#if idle.len() > 0 [On clean development tasks, the full method does no better than
  #listed(idle.map(r => ["#lower(words(r.variant))"])).]

#tabulate(
  variants.map(r => r + (change: changes.at(r.variant, default: ""))),
  [The ablation of `auto`: MSE over clean pooled ridge's on the development tasks, with clean and with
    spoiled sources, and target MSE in the synthetic settings, on the published seeds. A dash was not run.],
  ([Variant], "variant", words), ([Change], "change"),
  ([Clean], "clean", fixed), ([Spoiled], "spoiled", fixed),
  ..settings.map(s => (s, s, fixed.with(digits: 4))),
) <parts>
