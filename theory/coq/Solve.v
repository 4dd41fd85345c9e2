(** A positive definite matrix has an inverse, by elimination of one unknown at a time. *)

From Theory Require Import Sums.

Definition form n (H : matrix) (v : vector) := dot n v (times n H v).
Definition definite n H := forall v, 0 < norm2 n v -> 0 < form n H v.
Definition is_inverse n (H inverse : matrix) :=
  forall i j, (i < n)%nat -> dot n (H i) (fun l => inverse l j) = unit i j.

(** v below n, and then t. *)
Definition extend n (v : vector) t : vector := fun i => if lt_dec i n then v i else t.

Lemma extend_last n v t : extend n v t n = t.
Proof. unfold extend. destruct (lt_dec n n); [lia|auto]. Qed.

Lemma dot_extend n u v t : dot (S n) u (extend n v t) = dot n u v + u n * t.
Proof.
  unfold dot. simpl. rewrite extend_last. f_equal.
  termwise. unfold extend. now destruct (lt_dec i n).
Qed.

Lemma dot_comm n u v : dot n u v = dot n v u.
Proof. termwise. ring. Qed.

Lemma norm2_extend n v t : norm2 (S n) (extend n v t) = norm2 n v + t * t.
Proof.
  unfold norm2. rewrite dot_extend, extend_last. f_equal.
  termwise. unfold extend. now destruct (lt_dec i n).
Qed.

Lemma form_extend n H v t :
  form (S n) H (extend n v t) =
  dot n v (fun i => dot n (H i) v + H i n * t) + (dot n (H n) v + H n n * t) * t.
Proof.
  unfold form, times. rewrite dot_comm, !dot_extend. f_equal.
  apply sum_ext. intros i _. rewrite dot_extend. ring.
Qed.

Lemma definite_block n H : definite (S n) H -> definite n H.
Proof.
  intros pd v ?. specialize (pd (extend n v 0)). rewrite norm2_extend, form_extend in pd.
  replace (dot n v _) with (form n H v) in pd; [lra|].
  apply sum_ext. intros i _. unfold times. ring.
Qed.

Lemma solution n H : definite n H -> forall b, {x | agree n (times n H x) b}.
Proof.
  induction n; intros pd b; [exists b; now intros i ?|].
  destruct (IHn (definite_block n H pd) b) as [u Hu].
  destruct (IHn (definite_block n H pd) (fun i => - H i n)) as [v Hv].
  unfold agree, times in *. set (pivot := dot n (H n) v + H n n).
  assert (0 < pivot).
  { specialize (pd (extend n v 1)). rewrite norm2_extend, form_extend in pd.
    pose proof (norm2_nonnegative n v). unfold dot at 1 in pd.
    rewrite sum_zero in pd; [unfold pivot; lra|]. intros i ?. rewrite Hv by auto. ring. }
  set (t := (b n - dot n (H n) u) / pivot).
  exists (extend n (along u t v) t). intros i ?. rewrite dot_extend.
  replace (dot n (H i) _) with (dot n (H i) u + t * dot n (H i) v) by (termwise; ring).
  destruct (Nat.eq_dec i n) as [->|]; [unfold t, pivot in *; field; lra|].
  rewrite Hu, Hv by lia. ring.
Qed.

Lemma inverse_exists n H : definite n H -> exists inverse, is_inverse n H inverse.
Proof.
  intros pd. exists (fun l j => proj1_sig (solution n H pd (fun i => unit i j)) l).
  intros i j ?. destruct (solution n H pd _) as [x Hx]. now apply Hx.
Qed.

Lemma dot_times n m u M v :
  dot n u (times m M v) = dot m (fun j => dot n u (fun i => M i j)) v.
Proof.
  unfold times, dot.
  rewrite (sum_ext n _ (fun i => sum m (fun j => u i * M i j * v j))), sum_swap.
  - termwise. now rewrite sum_right.
  - intros i _. termwise. ring.
Qed.

Lemma inverse_solves n H inverse b :
  is_inverse n H inverse -> agree n (times n H (times n inverse b)) b.
Proof.
  intros inv i ?. unfold times at 1. rewrite dot_times, <- (sum_unit n i b) by auto.
  apply sum_ext. intros j _. now rewrite inv.
Qed.
