# Stages run in this order: the paper's own experiments, tables and figures, then what we add.
vars:
  # With .venv first on the path, `.venv/bin/dvc repro` needs no activation.
  - python: PATH=.venv/bin:$PATH python

stages:
  published:
    cmd: ${python} -m experiments.stages.published
    deps:
      - experiments/published
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/published.py
    params: [generator, protocol, published, settings.A, settings.B, settings.C]
    outs:
      - experiments/results/published: {cache: false}

  statistics:
    cmd: ${python} -m experiments.stages.statistics
    deps:
      - experiments/results.py
      - experiments/results/published/runs.jsonl
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/statistics.py
      - experiments/statistics.py
    params: [statistics]
    outs:
      - experiments/results/statistics: {cache: false}

  ablation:
    cmd: ${python} -m experiments.stages.ablation
    deps:
      - experiments/ablation.py
      - experiments/published
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/ablation.py
      - experiments/statistics.py
    params:
      - ablation
      - generator
      - protocol
      - published.selector
      - settings.A
      - settings.B
      - settings.C
      - statistics.normality_level
    outs:
      - experiments/results/ablation: {cache: false}

  ours:
    cmd: ${python} -m experiments.stages.ours
    deps:
      - experiments/ours.py
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/ours.py
      - src/sourcewise
    params: [generator, protocol, settings.A, settings.B, settings.C]
    outs:
      - experiments/results/ours: {cache: false}

  gates:
    cmd: ${python} -m experiments.stages.gates
    deps:
      - experiments/baselines.py
      - experiments/gates.py
      - experiments/published
      - experiments/results.py
      - experiments/results/ours/sources.csv
      - experiments/results/published/sources.csv
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/gates.py
    params: [gates, generator, protocol, settings.A, settings.B, settings.C]
    outs:
      - experiments/results/gates: {cache: false}

  tables:
    cmd:
      - ${python} -m paper.tables
      - ${python} -m paper.side_by_side
    deps:
      - experiments/results.py
      - experiments/results/ablation
      - experiments/results/gates/summary.csv
      - experiments/results/ours/runs.jsonl
      - experiments/results/published/runs.jsonl
      - experiments/results/statistics
      - paper/published.csv
      - paper/side_by_side.py
      - paper/tables.py
    outs:
      - paper/tables/table1.csv: {cache: false}
      - paper/tables/table2.csv: {cache: false}
      - paper/tables/table3.csv: {cache: false}
      - paper/tables/table4.csv: {cache: false}
      - paper/tables/side_by_side.csv: {cache: false}

  figures:
    cmd: ${python} -m paper.replication
    deps:
      - experiments/results.py
      - experiments/results/ablation
      - experiments/results/gates
      - experiments/results/published/runs.jsonl
      - experiments/results/statistics/summary.csv
      - paper/replication.py
      - paper/style.py
    outs:
      - paper/figures/figure1.pdf: {cache: false}
      - paper/figures/figure2.pdf: {cache: false}
      - paper/figures/figure3.pdf: {cache: false}
      - paper/figures/figure4.pdf: {cache: false}
      - paper/figures/figure5.pdf: {cache: false}
      - paper/figures/figure6.pdf: {cache: false}

  winners:
    cmd: ${python} -m experiments.stages.winners
    deps:
      - experiments/ablation.py
      - experiments/published
      - experiments/results.py
      - experiments/results/ablation/winners.csv
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/winners.py
      - experiments/statistics.py
    params:
      - fresh
      - generator
      - protocol.settings
      - settings.A
      - settings.B
      - settings.C
      - statistics.normality_level
    outs:
      - experiments/results/winners: {cache: false}

  fresh:
    cmd: ${python} -m experiments.stages.fresh
    deps:
      - experiments/baselines.py
      - experiments/gates.py
      - experiments/ours.py
      - experiments/published
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/fresh.py
      - src/sourcewise
    params: [fresh, generator, protocol.seeds, published, settings]
    outs:
      - experiments/results/fresh: {cache: false}

  evidence:
    cmd: ${python} -m experiments.stages.evidence
    deps:
      - experiments/gates.py
      - experiments/results.py
      - experiments/results/fresh/runs.jsonl
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/evidence.py
      - experiments/statistics.py
    params: [protocol.settings, statistics]
    outs:
      - experiments/results/evidence: {cache: false}

  regret:
    cmd: ${python} -m experiments.stages.regret
    deps:
      - experiments/ours.py
      - experiments/regret.py
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/regret.py
      - experiments/statistics.py
      - src/sourcewise
    params:
      - generator
      - protocol
      - regret
      - settings.A
      - settings.B
      - settings.C
      - statistics.confidence
    outs:
      - experiments/results/regret: {cache: false}

  audit:
    cmd: ${python} -m theory
    deps:
      - experiments/results.py
      - experiments/results/published/runs.jsonl
      - experiments/settings.py
      - src/sourcewise
      - theory/__main__.py
      - theory/algorithm.py
      - theory/audits
      - theory/claim.py
      - theory/coq
      - theory/errata
      - theory/faults.py
      - theory/identity.py
      - theory/kernel.py
      - theory/patching.py
      - theory/proofs
      - theory/report.md.j2
      - theory/report.py
    params: [generator, protocol, settings]
    outs:
      - theory/results: {cache: false}

  real:
    cmd: ${python} -m experiments.real.development
    deps:
      - experiments/baselines.py
      - experiments/published
      - experiments/real
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - src/sourcewise
    params: [published, real]
    outs:
      - experiments/results/real: {cache: false}

  parts:
    cmd: ${python} -m experiments.stages.parts
    deps:
      - experiments/baselines.py
      - experiments/real
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - experiments/stages/parts.py
      - experiments/variants.py
      - src/sourcewise
    params: [generator, parts, protocol.seeds, settings]
    outs:
      - experiments/results/parts: {cache: false}

  raw:
    cmd: ${python} -m experiments.raw.stage
    deps:
      - experiments/baselines.py
      - experiments/published
      - experiments/raw
      - experiments/real
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - src/sourcewise
    params: [raw]
    outs:
      - experiments/results/raw: {cache: false}


  confirmation:
    cmd: ${python} -m experiments.real.confirmation
    deps:
      - experiments/baselines.py
      - experiments/published
      - experiments/real
      - experiments/results.py
      - experiments/settings.py
      - experiments/stage.py
      - src/sourcewise
    params: [confirmation]
    outs:
      - experiments/results/confirmation: {cache: false}

  paper:
    cmd: ${python} -m paper.build
    deps:
      - experiments/results.py
      - experiments/results/ablation
      - experiments/results/confirmation
      - experiments/results/evidence
      - experiments/results/gates
      - experiments/results/parts
      - experiments/results/raw
      - experiments/results/real
      - experiments/results/regret
      - experiments/results/winners
      - paper/build.py
      - paper/checks.py
      - paper/extension.py
      - paper/extension_tables.py
      - paper/figures/figure1.pdf
      - paper/figures/figure2.pdf
      - paper/figures/figure3.pdf
      - paper/figures/figure4.pdf
      - paper/figures/figure5.pdf
      - paper/figures/figure6.pdf
      - paper/paper.typ
      - paper/style.py
      - paper/tables.py
      - paper/tables/side_by_side.csv
      - paper/tables/table1.csv
      - paper/tables/table2.csv
      - paper/tables/table3.csv
      - paper/tables/table4.csv
      - paper/text
      - theory/results
    params:
      - ablation.tuning_seeds
      - confirmation.rows
      - fresh
      - generator
      - protocol
      - real.targets
      - regret
      - settings
      - statistics.confidence
    outs:
      - paper/figures/figure7.pdf: {cache: false}
      - paper/figures/figure8.pdf: {cache: false}
      - paper/figures/figure9.pdf: {cache: false}
      - paper/figures/figure10.pdf: {cache: false}
      - paper/paper.pdf: {cache: false}
      - paper/tables/checks.csv: {cache: false}
      - paper/tables/confirmation.csv: {cache: false}
      - paper/tables/coverage.csv: {cache: false}
      - paper/tables/development.csv: {cache: false}
      - paper/tables/parts.csv: {cache: false}
      - paper/tables/spoiled.csv: {cache: false}
      - paper/tables/synthetic.csv: {cache: false}
