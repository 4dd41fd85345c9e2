(** Finite sums, and vectors as functions from an index to a real number.

    A vector of size n is read only at the indices below n, so one proof serves every size. *)

From Coq Require Export Reals Lra Lia.
From Coq Require Import FunctionalExtensionality.
Global Open Scope R_scope.

Definition vector := nat -> R.
Definition matrix := nat -> vector.

Fixpoint sum (n : nat) (f : vector) : R :=
  match n with O => 0 | S m => sum m f + f m end.

Definition dot n (u v : vector) := sum n (fun i => u i * v i).
Definition norm2 n (v : vector) := dot n v v.
Definition minus (u v : vector) : vector := fun i => u i - v i.
Definition along (x : vector) (s : R) (d : vector) : vector := fun i => x i + s * d i.
Definition times n (M : matrix) (v : vector) : vector := fun i => dot n (M i) v.
Definition unit (i j : nat) : R := if Nat.eq_dec i j then 1 else 0.
Definition agree n (u v : vector) := forall i, (i < n)%nat -> u i = v i.
Definition nonnegative n (v : vector) := forall i, (i < n)%nat -> 0 <= v i.
Definition simplex n (p : vector) := nonnegative n p /\ sum n p = 1.

Lemma sum_ext n f g : agree n f g -> sum n f = sum n g.
Proof. unfold agree. induction n; simpl; intros H; [|rewrite IHn, H]; auto. Qed.

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. induction n; simpl; intros; [lra|]. apply Rplus_le_compat; auto. Qed.

Lemma sum_constant n c : sum n (fun _ => c) = INR n * c.
Proof. induction n; [simpl; ring|]. rewrite S_INR. simpl. lra. Qed.

Lemma sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> sum n f = 0.
Proof. intros H. rewrite (sum_ext n f _ H), sum_constant. ring. Qed.

Lemma sum_nonnegative n f : nonnegative n f -> 0 <= sum n f.
Proof. intros. rewrite <- (sum_zero n (fun _ => 0)) by auto. now apply sum_le. Qed.

Lemma sum_plus n f g : sum n f + sum n g = sum n (fun i => f i + g i).
Proof. induction n; simpl; lra. Qed.

Lemma sum_minus n f g : sum n f - sum n g = sum n (fun i => f i - g i).
Proof. induction n; simpl; lra. Qed.

Lemma sum_left n c f : c * sum n f = sum n (fun i => c * f i).
Proof. induction n; simpl; lra. Qed.

Lemma sum_right n c f : sum n f * c = sum n (fun i => f i * c).
Proof. induction n; simpl; lra. Qed.

Lemma sum_swap n m (f : matrix) :
  sum n (fun i => sum m (f i)) = sum m (fun j => sum n (fun i => f i j)).
Proof. induction n; simpl; [now rewrite sum_zero|]. now rewrite IHn, sum_plus. Qed.

(** Turns an equation between linear combinations of sums into one between their terms. *)
Ltac termwise :=
  unfold norm2, dot;
  repeat (rewrite sum_left || rewrite sum_right || rewrite sum_plus || rewrite sum_minus);
  apply sum_ext; intros ? ?; unfold minus, along.

Lemma sum_unit n i v : (i < n)%nat -> dot n (unit i) v = v i.
Proof.
  unfold dot, unit. induction n; simpl; intros; [lia|].
  destruct (Nat.eq_dec i n) as [->|]; [|rewrite IHn by lia; ring].
  rewrite sum_zero; [ring|]. intros j ?. destruct (Nat.eq_dec n j); [lia|ring].
Qed.

Lemma norm2_nonnegative n v : 0 <= norm2 n v.
Proof. apply sum_nonnegative. intros i _. nra. Qed.

Lemma norm2_zero n v : norm2 n v <= 0 -> forall i, (i < n)%nat -> v i = 0.
Proof.
  induction n; intros H i ?; [lia|].
  change (norm2 n v + v n * v n <= 0) in H. pose proof (norm2_nonnegative n v).
  destruct (Nat.eq_dec i n) as [->|]; [nra|]. apply IHn; [nra|lia].
Qed.

Lemma norm2_along n x s d :
  norm2 n (along x s d) = norm2 n x + 2 * s * dot n x d + s * s * norm2 n d.
Proof. termwise. ring. Qed.

Lemma along_zero x d : along x 0 d = x.
Proof. extensionality i. unfold along. ring. Qed.

Lemma along_one x y : along x 1 (minus y x) = y.
Proof. extensionality i. unfold along, minus. ring. Qed.

(** For the examples: split on every index that is known to be below a small number. *)
Ltac each_index :=
  repeat match goal with
  | H : (?i < S _)%nat |- _ => is_var i; destruct i; [clear H | apply Nat.succ_lt_mono in H]
  | H : (_ < 0)%nat |- _ => inversion H
  end.
Ltac compute_example :=
  unfold simplex, nonnegative, agree; repeat split; intros; each_index;
  cbv -[Rplus Rminus Rmult Rdiv Rinv Ropp IZR Rle Rlt Rabs]; try lra.
