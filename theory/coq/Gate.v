(** Theorem 4.4 and Lemma 4.5: the gate separates, and its feasible sets nest. *)

From Theory Require Import Sums.

Record diagnostics := { V : R; U : R; T : R }.

(** Eq 14 and 15. *)
Definition G a1 a2 a3 d := a1 * V d + a2 * U d + a3 * T d.
Definition feasible {Source} (score : Source -> R) tau k := score k <= tau.
Definition below d e := V d <= V e /\ U d <= U e /\ T d <= T e.

Theorem gate_separates Source (safe harmful : Source -> Prop) terms a1 a2 a3 upper lower tau :
  let kept := feasible (fun k => G a1 a2 a3 (terms k)) tau in
  0 <= a1 -> 0 <= a2 -> 0 <= a3 ->
  (forall k, safe k -> below (terms k) upper) ->
  (forall k, harmful k -> below lower (terms k)) ->
  G a1 a2 a3 upper <= tau < G a1 a2 a3 lower ->
  forall k, (safe k -> kept k) /\ (harmful k -> ~ kept k).
Proof.
  unfold feasible, G, below. intros ? ? ? Hs Hh ? k.
  split; intros H'; [apply Hs in H' | apply Hh in H']; nra.
Qed.

Theorem threshold_exists g_safe g_harm : g_safe < g_harm -> exists tau, g_safe <= tau < g_harm.
Proof. exists ((g_safe + g_harm) / 2). lra. Qed.

Theorem feasible_sets_nest Source (score : Source -> R) tau1 tau2 :
  tau1 <= tau2 -> forall k, feasible score tau1 k -> feasible score tau2 k.
Proof. unfold feasible. intros. lra. Qed.

Theorem gate_is_blind Source Features (features : Source -> Features) gate tau safe spoiled :
  let kept := feasible (fun k => gate (features k)) tau in
  features safe = features spoiled -> kept safe <-> kept spoiled.
Proof. unfold feasible. now intros ->. Qed.

Definition level (safe : bool) := if safe then Build_diagnostics 1 1 1 else Build_diagnostics 2 2 2.

Example gate_separates_example : ~ feasible (fun k => G 1 1 1 (level k)) 3 false.
Proof.
  apply (gate_separates bool (eq true) (eq false) level 1 1 1 (level true) (level false) 3);
    try intros k <-; try reflexivity; compute_example.
Qed.

Example threshold_exists_example : exists tau, 3 <= tau < 6.
Proof. apply threshold_exists. lra. Qed.

Example feasible_sets_nest_example : feasible INR 2 1%nat.
Proof. apply (feasible_sets_nest _ _ 1); compute_example. Qed.

Example gate_is_blind_example :
  let kept := feasible (fun k : R * R => Rabs (fst k)) 2 in kept (1, 5) <-> kept (1, -5).
Proof. now apply (gate_is_blind _ _ fst Rabs). Qed.
