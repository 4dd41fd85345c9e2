(** Theorem 4.3, as printed and for the projected step that the product takes. *)

From Theory Require Import Sums.

Section Descent.
Variables (n : nat) (U : vector -> R) (grad : vector -> vector).

(** U's tangent at x with curvature c added, taken at y. *)
Definition model c x y := U x + dot n (grad x) (minus y x) + c / 2 * norm2 n (minus y x).

Definition convex (region : vector -> Prop) :=
  forall x y s, region x -> region y -> 0 <= s <= 1 -> region (along x s (minus y x)).
Definition differentiable (region : vector -> Prop) :=
  forall x d s, region (along x s d) ->
  derivable_pt_lim (fun s => U (along x s d)) s (dot n (grad (along x s d)) d).
Definition smooth (region : vector -> Prop) L :=
  forall x y, region x -> region y ->
  norm2 n (minus (grad y) (grad x)) <= L * L * norm2 n (minus y x).
Definition strongly_convex (region : vector -> Prop) mu :=
  forall x y, region x -> region y -> model mu x y <= U y.

(** Eq 12; and y as the point of the simplex that is nearest to it. *)
Definition step L x := along x (- / L) (grad x).
Definition projected L x y :=
  simplex n y /\
  forall z, simplex n z -> norm2 n (minus y (step L x)) <= norm2 n (minus z (step L x)).

Lemma model_along c x s d :
  model c x (along x s d) = U x + s * dot n (grad x) d + c / 2 * (s * s) * norm2 n d.
Proof. unfold model. rewrite !Rplus_assoc. f_equal. termwise. ring. Qed.

(** The descent lemma, by the mean value theorem. *)
Lemma under_the_model region L x y :
  convex region -> differentiable region -> smooth region L -> 0 < L ->
  region x -> region y -> U y <= model L x y.
Proof.
  intros Hc Hd Hs ? Hx Hy. unfold model. set (d := minus y x).
  set (g := dot n (grad x) d). set (q := L / 2 * norm2 n d).
  destruct (MVT_cor2 (fun s => U (along x s d) - (g * s + q * (s * s)))
    (fun s => dot n (grad (along x s d)) d - (g * 1 + q * (1 * s + s * 1))) 0 1) as (s & E & ?).
  - lra.
  - intros s ?. apply derivable_pt_lim_minus; [now apply Hd, Hc|].
    apply derivable_pt_lim_plus; apply derivable_pt_lim_scal;
      [|apply (derivable_pt_lim_mult id id)]; apply derivable_pt_lim_id.
  - unfold d at 1 in E. rewrite along_one, along_zero in E.
    assert (Hz : region (along x s d)) by (apply Hc; auto; lra). specialize (Hs _ _ Hx Hz).
    replace (norm2 n (minus (along x s d) x)) with (s * s * norm2 n d) in Hs by (termwise; ring).
    set (e := minus (grad (along x s d)) (grad x)) in *.
    assert (dot n e d = dot n (grad (along x s d)) d - g) by (unfold g, e; termwise; ring).
    pose proof (norm2_nonnegative n (along e (- (L * s)) d)) as N. rewrite norm2_along in N.
    assert (dot n e d <= L * s * norm2 n d) by (apply (Rmult_le_reg_l (L * s)); nra).
    unfold q in *. lra.
Qed.

Lemma model_is_a_distance L x y : 0 < L ->
  model L x y = U x - norm2 n (grad x) / (2 * L) + L / 2 * norm2 n (minus y (step L x)).
Proof.
  intros. unfold model, step.
  enough (dot n (grad x) (minus y x) + L / 2 * norm2 n (minus y x) =
    L / 2 * norm2 n (minus y (along x (- / L) (grad x))) - / (2 * L) * norm2 n (grad x)) by lra.
  termwise. field. lra.
Qed.

Lemma model_grows c c' x y : c <= c' -> model c x y <= model c' x y.
Proof. unfold model. pose proof (norm2_nonnegative n (minus y x)). nra. Qed.

(** A step that does as well as the model does a share μ/L of the way to [best] contracts the gap.
    The gap may be negative. *)
Lemma contracts mu L x next best :
  0 < mu -> 0 < L -> model mu x best <= U best ->
  U next <= model L x (along x (mu / L) (minus best x)) ->
  U next - U best <= (1 - mu / L) * (U x - U best).
Proof.
  intros ? ? lower. rewrite model_along. unfold model in lower.
  assert (0 < mu / L) by now apply Rdiv_lt_0_compat.
  replace (L / 2 * (mu / L * (mu / L))) with (mu / L * (mu / 2)) by (field; lra). nra.
Qed.

Lemma geometric (gap : vector) r :
  0 <= r -> (forall t, gap (S t) <= r * gap t) -> forall t, gap t <= r ^ t * gap O.
Proof. intros ? H'. induction t; simpl; [lra|]. specialize (H' t). nra. Qed.

Lemma rate_nonnegative mu L : 0 < mu <= L -> 0 <= mu / L <= 1.
Proof. intros. assert (mu / L * L = mu) by (field; lra). nra. Qed.

Lemma simplex_is_convex : convex (simplex n).
Proof.
  intros x y s [Hx Sx] [Hy Sy] ?. split.
  - intros i Hi. specialize (Hx i Hi). specialize (Hy i Hi). unfold along, minus. nra.
  - transitivity ((1 - s) * sum n x + s * sum n y); [termwise; ring|nra].
Qed.

Lemma projection_is_best L x y z :
  0 < L -> projected L x y -> simplex n z -> model L x y <= model L x z.
Proof. intros ? [_ nearest] Hz. rewrite !model_is_a_distance by auto. apply nearest in Hz. nra. Qed.

End Descent.

Theorem plain_descent_rate n U grad region mu L (pi : nat -> vector) best :
  convex region -> differentiable n U grad region ->
  0 < L -> smooth n grad region L -> 0 < mu -> strongly_convex n U grad region mu ->
  region best -> (forall t, region (pi t)) -> (forall t, pi (S t) = step grad L (pi t)) ->
  forall t, U (pi t) - U best <= (1 - mu / L) ^ t * (U (pi O) - U best).
Proof.
  intros Hc Hd ? Hs ? Hm Hb Hp steps.
  pose proof (fun x y => under_the_model n U grad region L x y Hc Hd Hs) as upper.
  destruct (Rle_lt_dec mu L).
  - apply (geometric (fun t => U (pi t) - U best)); [pose proof (rate_nonnegative mu L); lra|].
    intros t. apply (contracts n U grad); auto.
    apply (Rle_trans _ (model n U grad L (pi t) (pi (S t)))); auto.
    rewrite steps, !model_is_a_distance by auto. apply Rplus_le_compat_l, Rmult_le_compat_l; [lra|].
    apply sum_le. intros. unfold minus. rewrite Rminus_diag_eq, Rmult_0_l by auto. apply Rle_0_sqr.
  - (* With L < μ, the region is a single point. *)
    enough (E : forall t, U (pi t) = U best) by (intros; rewrite !E; lra). intros t.
    assert (high : U (pi t) <= model n U grad L best (pi t)) by auto.
    pose proof (Hm _ _ Hb (Hp t)) as low. unfold model in *.
    pose proof (norm2_nonnegative n (minus (pi t) best)).
    assert (Z : norm2 n (minus (pi t) best) <= 0) by nra.
    enough (dot n (grad best) (minus (pi t) best) = 0) by nra.
    apply sum_zero. intros. rewrite (norm2_zero _ _ Z) by auto. ring.
Qed.

(** Step t takes its own constant [Lt t], which a line search has found. *)
Theorem projected_descent_rate n U grad mu L Lt (pi : nat -> vector) best :
  0 < mu <= L -> strongly_convex n U grad (simplex n) mu ->
  simplex n best -> simplex n (pi O) ->
  (forall t, 0 < Lt t <= L /\ projected n grad (Lt t) (pi t) (pi (S t)) /\
             U (pi (S t)) <= model n U grad (Lt t) (pi t) (pi (S t))) ->
  forall t, simplex n (pi t) /\ U (pi t) - U best <= (1 - mu / L) ^ t * (U (pi O) - U best).
Proof.
  intros order Hm Hb H0 steps t. pose proof (rate_nonnegative mu L order).
  assert (Hp : forall t, simplex n (pi t)) by (intros [|s]; [auto|apply steps]).
  split; [auto|]. apply (geometric (fun t => U (pi t) - U best)); [lra|]. clear t.
  intros t. destruct (steps t) as ([? ?] & nearest & under).
  apply (contracts n U grad); auto; try lra.
  eapply Rle_trans; [apply under|]. eapply Rle_trans; [|apply model_grows; eauto].
  apply projection_is_best; auto. apply simplex_is_convex; auto.
Qed.

Theorem projected_step_descends n U grad L x y :
  0 < L -> simplex n x -> projected n grad L x y -> U y <= model n U grad L x y -> U y <= U x.
Proof.
  intros HL Hx nearest ?. pose proof (projection_is_best n U grad L x y x HL nearest Hx) as best.
  rewrite <- (along_zero x x) in best at 3. rewrite model_along in best. lra.
Qed.

(** The examples descend on U = ‖π‖², for two sources, with L = 4 and μ = 2. *)
Definition double (x : vector) : vector := fun i => 2 * x i.

Lemma square_is_convex region : strongly_convex 2 (norm2 2) double region 2.
Proof. intros x y _ _. compute_example. Qed.

(** These iterates leave the simplex, and their gap to its best point turns negative. *)
Example plain_descent_rate_example t :
  let pi t := Nat.iter t (step double 4) (unit 0) in let best := fun _ => 1 / 2 in
  norm2 2 (pi t) - norm2 2 best <= (1 - 2 / 4) ^ t * (norm2 2 (pi O) - norm2 2 best).
Proof.
  intros. apply (plain_descent_rate 2 (norm2 2) double (fun _ => True)); auto; try lra.
  - now intros ? **.
  - intros x d s _. unfold norm2, dot, along, double. simpl.
    evar (slope : R). replace (0 + _ + _) with slope; unfold slope.
    + repeat first [apply derivable_pt_lim_const | apply derivable_pt_lim_id
                   | apply derivable_pt_lim_plus | apply derivable_pt_lim_mult].
    + simpl. ring.
  - intros x y _ _. compute_example.
    pose proof (Rle_0_sqr (y 0%nat - x 0%nat)). pose proof (Rle_0_sqr (y 1%nat - x 1%nat)).
    unfold Rsqr in *. lra.
  - apply square_is_convex.
Qed.

Definition tilted r : vector := fun i => match i with O => 1 / 2 + r / 2 | _ => 1 / 2 - r / 2 end.

Lemma tilted_steps r : 0 <= r <= 1 ->
  projected 2 double 4 (tilted r) (tilted (/ 2 * r)) /\
  norm2 2 (tilted (/ 2 * r)) <= model 2 (norm2 2) double 4 (tilted r) (tilted (/ 2 * r)).
Proof.
  intros. split; [split; [compute_example|]|compute_example; nra].
  intros z [_ total]. simpl in total. compute_example.
  replace (z 1%nat) with (1 - z 0%nat) by lra.
  pose proof (Rle_0_sqr (z 0%nat - 1 / 2 - r / 4)). unfold Rsqr in *. lra.
Qed.

Example projected_descent_rate_example t :
  let pi t := tilted ((/ 2) ^ t) in
  norm2 2 (pi t) - norm2 2 (tilted 0) <= (1 - 2 / 4) ^ t * (norm2 2 (pi O) - norm2 2 (tilted 0)).
Proof.
  intros. apply (projected_descent_rate 2 (norm2 2) double 2 4 (fun _ => 4));
    [lra|apply square_is_convex|compute_example|compute_example|].
  intros s. split; [lra|]. apply tilted_steps. induction s; simpl; lra.
Qed.

Example projected_step_descends_example : norm2 2 (tilted (/ 2 * 1)) <= norm2 2 (tilted 1).
Proof.
  apply (projected_step_descends 2 (norm2 2) double 4); try apply tilted_steps; compute_example.
Qed.
