(** Theorem 4.1: the regret of ranking sources by the score J. *)

From Theory Require Import Sums.

Record terms := { A : R; B : R; C : R; D : R }.

(** The form of eq 5, 6 and 7. *)
Definition composite alpha beta gamma t := A t + alpha * B t + beta * C t + gamma * D t.
Definition within x y bound := - bound <= x - y <= bound.
Definition close t u eps :=
  within (A t) (A u) (A eps) /\ within (B t) (B u) (B eps) /\
  within (C t) (C u) (C eps) /\ within (D t) (D u) (D eps).

(** Each source's terms are estimated within eps, and eq 5 holds within xi. *)
Definition estimated K (J : terms -> R) (hat true : nat -> terms) (Delta : vector) eps xi :=
  forall k, (k < K)%nat -> close (hat k) (true k) eps /\ within (Delta k) (J (true k)) xi.

Theorem regret_bound K alpha beta gamma hat true Delta eps xi chosen :
  let J := composite alpha beta gamma in
  0 <= alpha -> 0 <= beta -> 0 <= gamma ->
  estimated K J hat true Delta eps xi ->
  (chosen < K)%nat -> (forall k, (k < K)%nat -> J (hat chosen) <= J (hat k)) ->
  forall k, (k < K)%nat -> Delta chosen <= Delta k + 2 * (J eps + xi).
Proof.
  intros J ? ? ? H Hc least k Hk.
  assert (sandwich : forall j, (j < K)%nat -> within (J (hat j)) (Delta j) (J eps + xi)).
  { intros j Hj. destruct (H j Hj) as [(? & ? & ? & ?) ?]. unfold within, J, composite in *. nra. }
  pose proof (sandwich k Hk). pose proof (sandwich chosen Hc). pose proof (least k Hk).
  unfold within in *. lra.
Qed.

(** Two sources whose scores tie, with every error at its bound. *)
Theorem regret_is_tight alpha beta gamma eps xi :
  let J := composite alpha beta gamma in
  0 <= A eps -> 0 <= B eps -> 0 <= C eps -> 0 <= D eps -> 0 <= xi ->
  exists hat true Delta,
    estimated 2 J (fun _ => hat) true Delta eps xi /\
    Delta 0%nat = 0 /\ Delta 1%nat = 2 * (J eps + xi).
Proof.
  intros. set (at_ s := Build_terms (xi + s * A eps) (s * B eps) (s * C eps) (s * D eps)).
  exists (at_ 1), (fun k => at_ (2 * INR k)), (fun k => 2 * INR k * (J eps + xi)).
  split; [intros k ?; each_index|]; unfold close, within, J, composite; simpl; lra.
Qed.

Definition all x := Build_terms x x x x.

Example regret_bound_example : 8 <= 0 + 2 * (composite 1 1 1 (all 1) + 0).
Proof.
  set (Delta k := match k with O => 0 | _ => 8 end).
  apply (regret_bound 2 1 1 1 (fun _ => all 1) (fun k => all (2 * INR k)) Delta _ _ 1)
    with (k := 0%nat); try lia; try intros k ?; each_index; compute_example.
Qed.

(** With exact estimates, eq 8 promises no regret. A misfit of 1 gives a regret of 2. *)
Example regret_is_tight_example :
  exists hat true Delta,
    estimated 2 (composite 1 1 1) (fun _ => hat) true Delta (all 0) 1 /\
    Delta 0%nat = 0 /\ Delta 1%nat = 2 * (composite 1 1 1 (all 0) + 1).
Proof. apply regret_is_tight; simpl; lra. Qed.
