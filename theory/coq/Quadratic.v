(** The mixtures of `auto`: their objective is strongly convex, and least squares minimises it. *)

From Theory Require Import Sums Solve Descent.

Section Matching.
Variables (sources size : nat) (embedding : matrix) (target ess : vector) (rho : R).

(** MMD² + ρ Σπ²/ESS, where column k of [embedding] is source k's mean embedding. *)
Definition gap pi := minus (times sources embedding pi) target.
Definition matching pi := norm2 size (gap pi) + rho * sum sources (fun k => pi k * pi k / ess k).
Definition gradient pi : vector :=
  fun k => 2 * dot size (gap pi) (fun a => embedding a k) + 2 * rho * pi k / ess k.

End Matching.

Theorem matching_is_strongly_convex sources size embedding target ess rho largest region :
  0 <= rho -> (forall k, (k < sources)%nat -> 0 < ess k <= largest) ->
  strongly_convex sources (matching sources size embedding target ess rho)
    (gradient sources size embedding target ess rho) region (2 * rho / largest).
Proof.
  intros ? Hess x y _ _. unfold model, matching, gradient.
  set (v := minus y x). set (g := gap sources embedding target).
  set (moved := times sources embedding v).
  assert (norm2 size (g y) = norm2 size (g x) + 2 * dot size (g x) moved + norm2 size moved) as ->.
  { termwise. replace (g y i) with (g x i + moved i); [ring|].
    enough (moved i = times sources embedding y i - times sources embedding x i) as ->.
    - unfold g, gap, minus. ring.
    - unfold moved, times, v. termwise. ring. }
  pose proof (norm2_nonnegative size moved). unfold moved at 1. rewrite dot_times.
  set (slope k := dot size (g x) (fun a => embedding a k)).
  enough (rho * sum sources (fun k => x k * x k / ess k)
    + dot sources (fun k => 2 * slope k + 2 * rho * x k / ess k) v
    + 2 * rho / largest / 2 * norm2 sources v
    <= 2 * dot sources slope v + rho * sum sources (fun k => y k * y k / ess k))
    by (unfold slope in *; lra).
  clearbody slope. unfold norm2, dot. rewrite !sum_left, !sum_plus. apply sum_le. intros k Hk.
  destruct (Hess k Hk). assert (/ largest <= / ess k) by now apply Rinv_le_contravar.
  assert (0 <= rho * (v k * v k) * (/ ess k - / largest)) by (apply Rmult_le_pos; nra).
  unfold v, minus, Rdiv in *. lra.
Qed.

(** q is πᵀQπ, of which only this is used: it is non-negative, and grows as the square. *)
Theorem least_squares_finds_the_mixture n (q : vector -> R) u :
  let scaled s v := fun k : nat => s * v k in
  let loss v := q v + (sum n v - 1) ^ 2 in
  (forall v, 0 <= q v) -> (forall s v, q (scaled s v) = s * s * q v) ->
  nonnegative n u -> (forall v, nonnegative n v -> loss u <= loss v) ->
  forall pi, simplex n pi -> 0 < sum n u /\ q (scaled (/ sum n u) u) <= q pi.
Proof.
  intros scaled loss Hq square Hu least pi [Hpi total].
  assert (multiple : forall s, 0 <= s -> loss u <= s * s * q pi + (s - 1) ^ 2).
  { intros s ?. rewrite <- square. replace s with (sum n (scaled s pi)) at 2.
    - apply least. intros k ?. apply Rmult_le_pos; auto.
    - unfold scaled. rewrite <- sum_left. nra. }
  unfold loss in multiple. pose proof (Hq u). pose proof (Hq pi).
  assert (0 < sum n u).
  { destruct (sum_nonnegative n u Hu) as [|zero]; [auto|]. rewrite <- zero in multiple.
    assert (0 < / (1 + q pi)) by (apply Rinv_0_lt_compat; lra).
    specialize (multiple (/ (1 + q pi))).
    replace (_ * q pi + _) with (1 - / (1 + q pi)) in multiple by (field; lra). lra. }
  split; [auto|]. rewrite square. specialize (multiple (sum n u)).
  apply (Rmult_le_reg_l (sum n u * sum n u)); [nra|].
  replace (_ * (_ * q u)) with (q u) by (field; lra). lra.
Qed.

Example matching_is_strongly_convex_example :
  let ess k := INR k + 1 in
  strongly_convex 2 (matching 2 1 unit INR ess 1) (gradient 2 1 unit INR ess 1)
    (simplex 2) (2 * 1 / 2).
Proof. apply matching_is_strongly_convex; compute_example. Qed.

Example least_squares_finds_the_mixture_example :
  let u := fun _ => 1 / 3 in norm2 2 (fun k => / sum 2 u * u k) <= norm2 2 (unit 0).
Proof.
  apply (least_squares_finds_the_mixture 2 (norm2 2) (fun _ => 1 / 3));
    try apply norm2_nonnegative; compute_example.
  pose proof (pow2_ge_0 (v 0%nat - 1 / 3)). pose proof (pow2_ge_0 (v 1%nat - 1 / 3)).
  pose proof (pow2_ge_0 (v 0%nat + v 1%nat - 2 / 3)). lra.
Qed.
