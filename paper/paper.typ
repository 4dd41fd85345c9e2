#import "text/lib.typ": *
#import "text/confirmation.typ": default, ridge
#import "text/verdicts.typ": outcome

#let title = "Choosing Training Sources by Backtest"
#set document(title: title, author: "The sourcewise maintainers", date: none)
#set page("us-letter", margin: (x: (612 - load("width")) / 2 * 1pt, y: 68pt), numbering: "1")
#set text(10pt, font: "Libertinus Serif", lang: "en", region: "gb")
#set par(justify: true, leading: 0.55em, spacing: 0.7em, first-line-indent: 1.2em)
#set heading(numbering: "1.1")
#set table(stroke: none, inset: (x: 5pt, y: 2.6pt))
#set figure(placement: auto)
#show heading: set block(above: 1.4em, below: 0.8em)
#show heading.where(level: 1): set text(12pt)
#show heading.where(level: 2): set text(10.5pt)
#show table: set text(9pt)
#show table: set par(justify: false)
#show "'": "’"
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => block(align(left, text(9pt, it)))

#align(center)[
  #text(17pt, strong(title)) \
  #v(0.2em)
  #text(12pt)[A replication and extension of stability-aware bilevel source selection]
  #v(0.3em)
  The sourcewise maintainers
]

#let second = real("confirmation", "auto_default")
#pad(x: 30pt, y: 8pt, text(9.5pt)[
  #set par(first-line-indent: 0pt)
  *Abstract.* Given many labelled tables and one without labels, which should a regression be
  trained on? A recent paper ranks the sources by a stability-aware score, and finds no gain over
  pooling them. We rebuild its experiments, and match #count("tables/side_by_side", agrees: true)
  of the #count("tables/side_by_side") published values that we compare. With fresh seeds its
  selector is significantly worse than pooling, and its gate cannot see what makes a source harmful.
  We then choose by the sources' own labels: our method, `auto`, lets each source near the
  target play the target, and blends ridge fits and boosted trees by how they predict those. On #default.tasks
  real tasks, which helped to shape it, its mean squared error (MSE) was #outcome(default, [tuned LightGBM]),
  and #change(second.relative_mse) than that of pooled ridge. Its 90% interval for
  the target's error covered #percent(second.covered) of cases.
])

= Introduction

Importance weighting corrects a model for a shift in its features, once the training data have been
chosen @sugiyama. Often the choice is the harder part. A new hospital, market or sensor has no labels
yet, dozens of others do, and some of those record their labels in another unit or join them to the
wrong rows. _Stability-Aware Bilevel Source Dataset Selection_ @original, which we call the original,
treats that choice as the problem. It offers a score, a mixture and a gate, each with a theorem, and
reports frankly that they did not beat its baselines.

We ask whether that result can be reproduced, why it came out so, and what does better. Tables 1 to 4
and Figures 1 to 7 keep the original's numbers, so that the two can be read side by side. One command,
`make reproduce`, reruns every experiment and typesets this text, whose results are read from the
files that the experiments write.

#include "text/replication.typ"
#include "text/theory.typ"
#include "text/auto.typ"
#include "text/confirmation.typ"

= Limits

The backtest assumes that the target is one more source of the same kind. If its labels follow a rule
that no source shows, nothing in its features need reveal it, and both the model and its interval will
be wrong. The gate assumes that most sources are sound, and we made the damage that it is tested on.
The real tasks are small public tables, cut to #params.confirmation.rows rows a domain, and all of them
helped to shape the method. Only the ridge penalty and LightGBM's rounds are tuned in the peers. #if not load("raw").ran [The time-series benchmarks that the
original leaves to future work are not among them: we supply converters, but report no result.]
Our proofs concern the formulas. That `auto` predicts well is a measurement, and follows from none of them.

#place.flush()
#text(9pt, bibliography("text/references.yml", title: "References"))

#pagebreak(weak: true)
#counter(heading).update(0)
#set heading(numbering: "A", supplement: [Appendix])
#set figure(placement: none)
#include "text/appendix.typ"
