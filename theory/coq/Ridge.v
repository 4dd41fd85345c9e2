(** Lemma 4.2: eq 9 is strictly convex, and eq 10 is its one minimiser. *)

From Theory Require Import Sums Solve.

(** K sources of d features. Row i of source k is [x k i], with label [y k i] and weight [w k i]. *)
Record problem := {
  K : nat; d : nat; rows : nat -> nat;
  x : nat -> matrix; y : matrix; w : matrix; mixture : vector; lambda : R }.

Definition proper p :=
  0 < lambda p /\ nonnegative (K p) (mixture p) /\
  forall k, (k < K p)%nat -> (0 < rows p k)%nat /\ nonnegative (rows p k) (w p k).

Section Lower_level.
Variable p : problem.

(** The weighted mean of f over the rows of the mixture. *)
Definition mean (f : matrix) :=
  sum (K p) (fun k => mixture p k / INR (rows p k) * sum (rows p k) (fun i => w p k i * f k i)).
Definition fitted beta k i := dot (d p) (x p k i) beta.

(** Eq 9; then H = A + λI and b, with the 1/n_k that eq 10 leaves out. *)
Definition F beta :=
  mean (fun k i => (y p k i - fitted beta k i) ^ 2) + lambda p * norm2 (d p) beta.
Definition H : matrix := fun a c => mean (fun k i => x p k i a * x p k i c) + lambda p * unit a c.
Definition b : vector := fun a => mean (fun k i => x p k i a * y p k i).

Lemma mean_linear f g h s : (forall k i, h k i = f k i + s * g k i) -> mean h = mean f + s * mean g.
Proof. intros E. unfold mean. termwise. termwise. rewrite E. ring. Qed.

Lemma mean_dot n (f : nat -> matrix) (g : matrix) v :
  dot n v (fun a => mean (fun k i => f k i a * g k i)) = mean (fun k i => dot n (f k i) v * g k i).
Proof.
  unfold dot. induction n; simpl.
  - symmetry. apply sum_zero. intros. rewrite sum_zero; intros; ring.
  - rewrite IHn. symmetry. apply mean_linear. intros. ring.
Qed.

Lemma mean_square f : proper p -> 0 <= mean (fun k i => f k i * f k i).
Proof.
  intros (_ & mixed & each). apply sum_nonnegative. intros k Hk. destruct (each k Hk) as [n ws].
  apply lt_0_INR, Rinv_0_lt_compat in n. specialize (mixed k Hk).
  apply Rmult_le_pos; [nra|]. apply sum_nonnegative. intros i Hi. specialize (ws i Hi). nra.
Qed.

Lemma bilinear u v :
  dot (d p) u (times (d p) H v) =
  mean (fun k i => fitted u k i * fitted v k i) + lambda p * dot (d p) u v.
Proof.
  unfold fitted at 1. rewrite <- mean_dot. termwise. rename i into a.
  rewrite (mean_linear (fun k i => fitted v k i * x p k i a) (y p) _ 0) by (intros; ring).
  unfold fitted. rewrite <- mean_dot, <- (sum_unit (d p) a v), Rmult_0_l, Rplus_0_r by auto.
  unfold times, H. termwise.
  rewrite (mean_linear (fun k j => x p k j i * x p k j a) (y p) _ 0) by (intros; ring). ring.
Qed.

Lemma form_bound v : proper p -> lambda p * norm2 (d p) v <= form (d p) H v.
Proof. intros ok. unfold form, norm2. rewrite bilinear. pose (mean_square (fitted v) ok). lra. Qed.

(** F is a quadratic with gradient 2(Hβ - b) and Hessian 2H. *)
Lemma expansion beta s v :
  F (along beta s v) =
  F beta + 2 * s * (dot (d p) v (times (d p) H beta) - dot (d p) v b) + s * s * form (d p) H v.
Proof.
  unfold F, form, b. rewrite norm2_along, !bilinear, mean_dot, (dot_comm _ v beta).
  assert (E : forall k i, fitted (along beta s v) k i = fitted beta k i + s * fitted v k i).
  { intros. unfold fitted. termwise. ring. }
  enough (mean (fun k i => (y p k i - fitted (along beta s v) k i) ^ 2) =
    mean (fun k i => (y p k i - fitted beta k i) ^ 2)
    + 2 * s * mean (fun k i => fitted v k i * fitted beta k i)
    - 2 * s * mean (fun k i => fitted v k i * y p k i)
    + s * s * mean (fun k i => fitted v k i * fitted v k i)) as ->.
  - unfold fitted, norm2. ring.
  - unfold mean. termwise. termwise. rewrite E. ring.
Qed.

End Lower_level.

Theorem ridge_is_strictly_convex p u v s :
  proper p -> ~ agree (d p) v u -> 0 < s < 1 ->
  F p (along u s (minus v u)) < (1 - s) * F p u + s * F p v.
Proof.
  intros ok differ ?. rewrite <- (along_one u v) at 2. rewrite !expansion.
  pose proof (form_bound p (minus v u) ok). destruct ok as [? _].
  assert (0 < norm2 (d p) (minus v u)).
  { apply Rnot_le_lt. intros Z. apply differ. intros i ?.
    now apply Rminus_diag_uniq, (norm2_zero _ _ Z). }
  assert (0 < s * (1 - s) * form (d p) (H p) (minus v u)) by (apply Rmult_lt_0_compat; nra). lra.
Qed.

Theorem ridge_has_one_minimiser p :
  proper p ->
  exists inverse, is_inverse (d p) (H p) inverse /\
    let best := times (d p) inverse (b p) in
    forall beta, F p best <= F p beta /\ (F p beta <= F p best -> agree (d p) beta best).
Proof.
  intros ok. pose proof (proj1 ok).
  destruct (inverse_exists (d p) (H p)) as [inverse inv].
  { intros v ?. pose proof (form_bound p v ok). nra. }
  exists inverse. split; [auto|]. intros best beta. set (v := minus beta best).
  pose proof (expansion p best 1 v) as E. unfold v at 1 in E. rewrite along_one in E.
  replace (dot _ v (times _ _ best)) with (dot (d p) v (b p)) in E.
  2: { apply sum_ext. intros i ?. unfold best. now rewrite inverse_solves. }
  pose proof (form_bound p v ok). pose proof (norm2_nonnegative (d p) v).
  split; [nra|]. intros ? i ?. apply Rminus_diag_uniq, (norm2_zero (d p) v); [nra|auto].
Qed.

(** Two sources, of one and two rows, with more features than rows. *)
Definition small := {|
  K := 2; d := 4; rows := S; x := fun k i a => INR (k + i * a); y := fun k i => INR i;
  w := fun _ _ => 1; mixture := fun _ => 1 / 2; lambda := 1 |}.

Lemma small_is_proper : proper small.
Proof. repeat split; try (simpl; lia); compute_example. Qed.

Example ridge_is_strictly_convex_example :
  F small (along INR (1 / 2) (minus (unit 0) INR)) <
  (1 - 1 / 2) * F small INR + 1 / 2 * F small (unit 0).
Proof.
  apply ridge_is_strictly_convex; [apply small_is_proper| |lra].
  intros same. apply R1_neq_R0, (same 0%nat). simpl. lia.
Qed.

Example ridge_has_one_minimiser_example : exists best, forall beta, F small best <= F small beta.
Proof.
  destruct (ridge_has_one_minimiser small small_is_proper) as (inverse & _ & least).
  eexists. apply least.
Qed.
