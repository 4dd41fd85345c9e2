# Checked by experiments/params.py. The paper does not state its generator or diagnostics: the values
# of generator, settings A to C, published and ablation.grid are those of its authors' artifacts,
# github.com/alphaomega-labs/run-c086d28a-7e79-4b1e-a2dc-b8111aca40cb.

generator:
  features: 8
  rows: 1200
  sources: 16
  source_spread: 1.3
  source_variances: [0.6, 1.8]
  target_variances: [0.8, 1.4]
  harmful_wave: 0.8
  harmful_noise: 0.4

settings:
  A: {shift: 0.8, noise: 0.25, noise_growth: 0.1, harmful: 2, curvature: 0.0}
  B: {shift: 1.2, noise: 0.35, noise_growth: 0.1, harmful: 2, curvature: 0.0}
  C: {shift: 1.5, noise: 0.45, noise_growth: 0.1, harmful: 2, curvature: 0.0}
  D: {shift: 0.5, noise: 0.25, noise_growth: 0.0, harmful: 0, curvature: 0.3}

protocol:
  settings: [A, B, C]
  seeds: [11, 23, 47, 89, 131]

published:
  selector:
    alpha: 0.3
    beta: 0.1
    gamma: 0.5
    adaptive: true
    ridge_penalty: 1.0e-4
    ratio: logistic
    clip_quantile: 1.0
  gate:
    distance: 0.4
    disagreement: 0.3
    tail: 0.3
    keep_quantile: 0.5

ablation:
  grid:
    alpha: [0.1, 0.3]
    beta: [0.0, 0.1]
    gamma: [0.0, 0.1, 0.5]
    adaptive: [false, true]
    ridge_penalty: [1.0e-5, 1.0e-4]
    ratio: [logistic, gaussian]
    clip_quantile: [1.0, 0.99]
    sources: [8, 16]
  tuning_seeds: 10

statistics:
  confidence: 0.95
  normality_level: 0.05

gates:
  quantiles: [0.5, 0.7, 0.8, 0.9]

fresh:
  seeds: 50

regret:
  redraws: 8

# Real data (docs/datasets.md). Each method lists its seeds with clean and with spoiled sources.
real:
  targets: 10
  rows: 800
  methods:
    auto_default: {clean: [0], spoiled: [0]}
    paper: {clean: [0], spoiled: [0]}
    auto_ridge: {clean: [0, 1, 2], spoiled: [0, 1, 2]}
    pooled_boosting: {clean: [0], spoiled: [0]}
    published_gate_composite: {clean: [0], spoiled: [0]}
    published_stability_aware: {clean: [0], spoiled: []}
    published_pooled_iwls: {clean: [0], spoiled: []}
    published_mmd_nearest: {clean: [0], spoiled: []}
    published_wasserstein_nearest: {clean: [0], spoiled: []}
    published_unweighted: {clean: [0], spoiled: []}
    published_random: {clean: [0], spoiled: []}
    skada_gaussian: {clean: [0], spoiled: []}
    skada_kliep: {clean: [0], spoiled: []}
    hindsight_source: {clean: [0], spoiled: []}
    pooled_iwls: {clean: [0, 1, 2], spoiled: [0]}
    pooled_ridge: {clean: [0, 1, 2], spoiled: [0, 1, 2]}

# The ridge model of `auto` with one part taken out at a time, on the same tasks.
parts:
  targets: 10
  rows: 800
  methods:
    full: {clean: [0], spoiled: [0]}
    no_curves: {clean: [0], spoiled: []}
    no_matching: {clean: [0], spoiled: []}
    no_extrapolation: {clean: [0], spoiled: []}
    no_own_levels: {clean: [0], spoiled: []}
    no_doubt: {clean: [0], spoiled: [0]}
    no_gate: {clean: [0], spoiled: [0]}
    no_backtest: {clean: [0], spoiled: []}
    no_blend: {clean: [0], spoiled: []}

raw:
  manifest: null  # a CSV file that lists your copies of AdaTime's or UDA-4-TSC's data sets
  lags: [5, 6, 8, 12]
  targets: 10
  rows: 800
  methods:
    auto_default: {clean: [0, 1, 2], spoiled: []}
    paper: {clean: [0, 1, 2], spoiled: []}
    auto_ridge: {clean: [0, 1, 2], spoiled: []}
    pooled_boosting: {clean: [0, 1, 2], spoiled: []}
    pooled_iwls: {clean: [0, 1, 2], spoiled: []}
    hindsight_source: {clean: [0, 1, 2], spoiled: []}

# The second set of tasks (docs/confirmation-plan.md).
confirmation:
  targets: 10
  rows: 800
  methods:
    auto_default: {clean: [0], spoiled: []}
    tuned_lightgbm: {clean: [0], spoiled: []}
    auto_ridge: {clean: [0, 1, 2], spoiled: [0]}
    pooled_iwls: {clean: [0, 1, 2], spoiled: [0]}
    pooled_ridge: {clean: [0, 1, 2], spoiled: [0]}
