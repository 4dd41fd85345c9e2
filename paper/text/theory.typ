#import "lib.typ": *
#let claims(kind, verdict) = out-of(
  count("theory/claims", kind: kind, verdict: verdict), count("theory/claims", kind: kind),
)

= The theory, audited

We restated the original's results, and those that our method needs, for any number of sources and
features: #claims("proof", "proved") are proved. Coq checks all but the lower level's gradient, and sympy
checks the formulas. Property tests then hold the code to the same statements, and to a second
implementation of Algorithm 1 (#claims("audit", "passed") groups pass), and they catch #out-of(count("theory/faults", verdict: "caught"), count("theory/faults")) faults
that we planted to show that they can fail.

The work turned up #count("theory/claims", kind: "erratum", verdict: "confirmed") errata. Those in the mathematics are as follows. The closed form of eq 10 omits the $1 slash n_k$ of the objective that it solves.
The step of eq 12 leaves the simplex, though projecting it back keeps the rate. The objective of eq 11
can be concave, so the linear rate of Theorem 4.3 need not apply to it. And eq 5, which equates the
excess risk with the score's four terms, is a hypothesis. If it is off by up to $xi$, the chosen
source's regret is bounded by $2 (epsilon_"tot" + xi)$, not by the $2 epsilon_"tot"$ of Theorem 4.1.

#let metrics = ("regret", "printed_bound", "mended_bound", "worst_regret")
#let tasks = load("regret/tasks")
@regret measures both bounds for the full algorithm's score. The original does not say what the
score's terms estimate, so we take each to estimate its own mean over #spelt(params.regret.redraws) new samples.
The actual regret is at most #fixed(calc.max(..tasks.map(r => r.regret))). But on
#out-of(tasks.filter(r => r.mended_bound >= r.worst_regret).len(), tasks.len()) tasks the valid bound
exceeds the regret of the _worst_ source, so that any choice would meet it.

#tabulate(
  params.protocol.settings.map(s => (setting: s) + metrics.map(
    metric => (metric, row("regret/summary", setting: s, metric: metric).mean),
  ).to-dict()),
  [The regret bound in practice, averaged over the published seeds.],
  ([Setting], "setting"), ([Actual regret], "regret", fixed),
  ([Printed bound], "printed_bound", two), ([Valid bound], "mended_bound", two),
  ([Worst source's regret], "worst_regret", two),
) <regret>
