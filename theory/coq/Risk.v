(** Risks over finitely many rows: of a blend, from a sketch, under weights, and of a winner. *)

From Theory Require Import Sums.

Definition risk rows (w y f : vector) := sum rows (fun i => w i * (f i - y i) ^ 2).

Lemma spread_about n p v c : sum n p = 1 ->
  sum n (fun j => p j * (v j - c) ^ 2) =
  (dot n p v - c) ^ 2 + sum n (fun j => p j * (v j - dot n p v) ^ 2).
Proof.
  intros total. set (m := dot n p v).
  enough (sum n (fun j => p j * (v j - c) ^ 2) - sum n (fun j => p j * (v j - m) ^ 2) =
    2 * (m - c) * dot n p v + (c * c - m * m) * sum n p) as E by (fold m in E; nra).
  clearbody m. termwise. ring.
Qed.

(** Model j predicts [f j i] for row i. *)
Theorem blend_bound models rows p w y (f : matrix) :
  simplex models p -> nonnegative rows w ->
  risk rows w y (fun i => dot models p (fun j => f j i)) <=
  dot models p (fun j => risk rows w y (f j)).
Proof.
  intros [Hp total] Hw. unfold risk, dot at 2.
  rewrite (sum_ext models _ (fun j => sum rows (fun i => w i * (p j * (f j i - y i) ^ 2))))
    by (intros j _; termwise; ring).
  rewrite sum_swap. apply sum_le. intros i Hi. rewrite <- sum_left, spread_about by auto.
  apply Rmult_le_compat_l; auto. rewrite <- (Rplus_0_r (_ ^ 2)) at 1. apply Rplus_le_compat_l.
  apply sum_nonnegative. intros j ?. apply Rmult_le_pos; [auto|apply pow2_ge_0].
Qed.

(** Row i is z = (x, y), with share [p i]. A linear model leaves the residual r·z - c. *)
Theorem sketch_is_exact rows columns p (z : matrix) r c :
  let mean a := dot rows p (fun i => z i a) in
  let covariance a b := dot rows p (fun i => (z i a - mean a) * (z i b - mean b)) in
  sum rows p = 1 ->
  sum rows (fun i => p i * (dot columns r (z i) - c) ^ 2) =
  (dot columns r mean - c) ^ 2 + dot columns r (times columns covariance r).
Proof.
  intros mean covariance total.
  assert (inside : forall g : matrix,
    dot columns r (fun a => dot rows p (fun i => g i a)) =
    dot rows p (fun i => dot columns r (g i))).
  { intros. unfold dot.
    rewrite (sum_ext columns _ (fun a => sum rows (fun i => p i * (r a * g i a))))
      by (intros a _; termwise; ring).
    rewrite sum_swap. termwise. now rewrite sum_left. }
  rewrite (spread_about rows p (fun i => dot columns r (z i))), <- inside by auto.
  fold mean. f_equal.
  set (off i := dot columns r (z i) - dot columns r mean).
  assert (Hoff : forall i s, dot columns r (fun a => s * (z i a - mean a)) = s * off i).
  { intros. unfold off. termwise. ring. }
  transitivity (dot columns r (fun a => dot rows p (fun i => off i * (z i a - mean a)))).
  - rewrite (inside (fun i a => off i * (z i a - mean a))). apply sum_ext. intros i _.
    rewrite Hoff. unfold off. ring.
  - apply sum_ext. intros a _. f_equal. transitivity (dot columns r (covariance a)).
    + unfold covariance. rewrite (inside (fun i b => (z i a - mean a) * (z i b - mean b))).
      apply sum_ext. intros i _. rewrite Hoff. ring.
    + apply sum_ext. intros b _. apply Rmult_comm.
Qed.

(** Eq 2. [loss i] is the expected loss at the point x_i, which the two domains share. *)
Theorem weights_carry_the_risk points source target w loss :
  nonnegative points target ->
  (forall i, 0 < target i -> 0 < source i) ->
  (forall i, source i <> 0 -> w i = target i / source i) ->
  dot points source (fun i => w i * loss i) = dot points target loss.
Proof.
  intros Ht overlap ratio. termwise. destruct (Req_dec (source i) 0) as [none|].
  - destruct (Ht i) as [some|<-]; [auto|apply overlap in some; lra|rewrite none; ring].
  - rewrite ratio by auto. now field.
Qed.

(** Configuration c scores [score s c] on test set s, and [winner s] is the best there. *)
Theorem winner_is_flattered sets (score : matrix) winner :
  (forall s c, score s (winner s) <= score s c) ->
  forall c, sum sets (fun s => score s (winner s)) <= sum sets (fun s => score s c).
Proof. intros. now apply sum_le. Qed.

Definition half : vector := fun _ => 1 / 2.

Example blend_bound_example :
  risk 2 half INR (fun i => dot 2 half (fun j => unit j i)) <=
  dot 2 half (fun j => risk 2 half INR (unit j)).
Proof. apply blend_bound; compute_example. Qed.

Example sketch_is_exact_example : sum 2 (fun i => half i * (dot 2 INR (unit i) - 1) ^ 2) = 1 / 2.
Proof. rewrite (sketch_is_exact 2 2 half unit); compute_example. Qed.

Example weights_carry_the_risk_example :
  dot 2 half (fun i => unit 1 i / half i * INR i) = dot 2 (unit 1) INR.
Proof.
  apply (weights_carry_the_risk 2 half (unit 1) (fun i => unit 1 i / half i)); compute_example.
Qed.

Example winner_is_flattered_example :
  sum 2 (fun s => (INR s - INR s) ^ 2) <= sum 2 (fun s => (INR s - INR 0) ^ 2).
Proof.
  apply (winner_is_flattered 2 (fun s c => (INR s - INR c) ^ 2) (fun s => s)).
  intros. pose proof (pow2_ge_0 (INR s - INR c)). lra.
Qed.
