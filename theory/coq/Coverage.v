(** The rows' intervals cover at their rank, over exchangeable domains.

    Domains 0 to K - 1 are the sources, and domain K is new. [share d t] is the share of domain d's
    rows whose score is at most t, and so the share that an interval of factor t covers. *)

From Coq Require Import FunctionalExtensionality.
From Theory Require Import Sums.

Definition bounded {X} (f : X -> R) := exists B, forall x, 0 <= f x <= B.

(** All that is used of an expectation. *)
Definition expectation {X} (E : (X -> R) -> R) :=
  (forall f g, bounded f -> bounded g -> E (fun x => f x + g x) = E f + E g) /\
  (forall f c, bounded f -> (forall x, c <= f x) -> c <= E f).

(** The same domains, with the new one and domain j changing places. *)
Definition swap {Domain} K j (w : nat -> Domain) k :=
  if Nat.eq_dec k K then w j else if Nat.eq_dec k j then w K else w k.
Definition exchangeable {Domain} K (E : ((nat -> Domain) -> R) -> R) :=
  forall j f, (j <= K)%nat -> bounded f -> E (fun w => f (swap K j w)) = E f.

Lemma least_exists K (t : vector) : exists j, (j <= K)%nat /\ forall k, (k <= K)%nat -> t j <= t k.
Proof.
  induction K as [|K (j & ? & least)].
  - exists O. split; auto. inversion 1. lra.
  - destruct (Rle_lt_dec (t j) (t (S K))); [exists j|exists (S K)]; split; auto;
      inversion 1 as [|? earlier]; try apply least in earlier; lra.
Qed.

Lemma sum_swapped {Domain} K j w (f : Domain -> R) : (j <= K)%nat ->
  sum K (fun k => f (swap K j w k)) + f (w j) = sum (S K) (fun k => f (w k)).
Proof.
  intros. simpl. unfold swap. destruct (Nat.eq_dec j K) as [->|].
  - f_equal. termwise. now destruct (Nat.eq_dec i K) as [->|].
  - pose proof (sum_unit K j (fun _ => f (w K) - f (w j)) ltac:(lia)) as moved.
    replace (sum K _) with (sum K (fun k => f (w k)) + dot K (unit j) (fun _ => f (w K) - f (w j)));
      [lra|].
    termwise. unfold unit. destruct (Nat.eq_dec i K), (Nat.eq_dec i j), (Nat.eq_dec j i); subst;
      try lia; ring.
Qed.

Lemma sum_bounded {X} n (f : nat -> X -> R) :
  (forall j x, 0 <= f j x <= 1) -> bounded (fun x => sum n (fun j => f j x)).
Proof.
  intros Hf. exists (sum n (fun _ => 1)). intros x.
  split; [apply sum_nonnegative; intros j _|apply sum_le; intros j _]; apply Hf.
Qed.

(** [factor] is any rule at which the sources' shares reach the rank q on average. *)
Theorem rows_are_covered Domain K q (share : Domain -> R -> R) factor E :
  (forall d t, 0 <= share d t <= 1) -> (forall d s t, s <= t -> share d s <= share d t) ->
  (forall w, q * INR K <= sum K (fun k => share (w k) (factor w))) ->
  expectation E -> exchangeable K E ->
  q * INR K / (INR K + 1) <= E (fun w => share (w K) (factor w)).
Proof.
  intros range grows reaches [additive monotone] alike.
  set (covered w := share (w K) (factor w)).
  assert (Hb : forall g : (nat -> Domain) -> nat -> Domain, bounded (fun w => covered (g w))).
  { exists 1. intros. apply range. }
  (* Each domain takes its turn as the new one, and has the same expected coverage. *)
  assert (turns : forall m, (m <= K)%nat ->
    E (fun w => sum (S m) (fun j => covered (swap K j w))) = (INR m + 1) * E covered).
  { induction m; intros.
    - rewrite <- (alike O covered) by (auto; apply (Hb (fun w => w))). simpl.
      rewrite Rplus_0_l, Rmult_1_l. f_equal. extensionality w. ring.
    - etransitivity; [apply (additive (fun w => sum (S m) (fun j => covered (swap K j w))))|].
      + apply (sum_bounded (S m) (fun j w => covered (swap K j w))). intros. apply range.
      + apply Hb.
      + rewrite IHm, alike, S_INR by (try lia; apply (Hb (fun w => w))). ring. }
  pose proof (pos_INR K). apply (Rmult_le_reg_l (INR K + 1)); [lra|].
  rewrite <- turns by auto. apply monotone.
  { apply (sum_bounded (S K) (fun j w => covered (swap K j w))). intros. apply range. }
  (* The turn with the least factor already reaches the rank, and no other covers less. *)
  intros w. destruct (least_exists K (fun j => factor (swap K j w))) as (j & Hj & least).
  set (t := factor (swap K j w)) in *. apply (Rle_trans _ (sum (S K) (fun k => share (w k) t))).
  - rewrite <- (sum_swapped K j w (fun d => share d t) Hj).
    specialize (reaches (swap K j w)). fold t in reaches. specialize (range (w j) t).
    replace (_ * _) with (q * INR K) by (field; lra). lra.
  - apply sum_le. intros k ?. unfold covered, swap at 1. destruct (Nat.eq_dec K K); [|lia].
    apply grows, least. lia.
Qed.

(** Two domains of one row each, with scores 0 and 1, in either order. The bound of 1/2 is exact. *)
Example rows_are_covered_example :
  let share d t := if Rle_dec d t then 1 else 0 in
  let E f := (f INR + f (swap 1 0 INR)) / 2 in
  1 * INR 1 / (INR 1 + 1) <= E (fun w => share (w 1%nat) (w 0%nat)).
Proof.
  intros. apply (rows_are_covered R 1 1 share (fun w => w 0%nat) E); unfold share, E.
  1-3: simpl; intros; repeat destruct Rle_dec; lra.
  - split; [intros; lra|]. intros f c _ low. pose (low INR). pose (low (swap 1 0 INR)). lra.
  - assert (twice : swap 1 0 (swap 1 0 INR) = INR) by (extensionality k; now destruct k as [|[|]]).
    assert (same : forall w : nat -> R, swap 1 1 w = w)
      by (intros; extensionality k; now destruct k as [|[|]]).
    intros [|[|]] f ? _; [rewrite twice; lra|now rewrite !same|lia].
Qed.
