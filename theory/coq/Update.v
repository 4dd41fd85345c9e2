(** The update is a posterior mean.

    The coefficients are θ = C z, with z standard normal, so that their prior covariance is P = C Cᵀ
    and may be singular. The labelled rows' errors are e = X θ + noise. Both are in units of the
    noise, whose size may be unknown: the joint density is then some function of [misfit] alone. *)

From Coq Require Import FunctionalExtensionality.
From Theory Require Import Sums Solve.

Definition transpose (M : matrix) : matrix := fun i j => M j i.
Definition mirror (centre z : vector) : vector := fun i => 2 * centre i - z i.

(** All that is used of an integral: [integral f v] says that f has one, and that it is v. *)
Definition linear (integral : (vector -> R) -> R -> Prop) :=
  (forall f u v, integral f u -> integral f v -> u = v) /\
  (forall f g u v a b, integral f u -> integral g v ->
     integral (fun z => a * f z + b * g z) (a * u + b * v)).
Definition symmetric (integral : (vector -> R) -> R -> Prop) centre :=
  forall f v, integral f v -> integral (fun z => f (mirror centre z)) v.

Section Regression.
Variables (rows columns : nat) (X C : matrix) (e : vector).

Definition theta z := times columns C z.
Definition fitted z := times columns X (theta z).
Definition misfit z := norm2 rows (minus e (fitted z)) + norm2 columns z.

(** Cᵀ Xᵀ a. With (X P Xᵀ + I) a = e, the product's coefficients P Xᵀ a are [theta] of it. *)
Definition centre a := times columns (transpose C) (times rows (transpose X) a).
Definition solves a := forall i, (i < rows)%nat -> fitted (centre a) i + a i = e i.

Lemma adjoint a z : dot rows a (fitted z) = dot columns (centre a) z.
Proof.
  unfold fitted, theta, centre. rewrite !dot_times. apply sum_ext. intros j _. f_equal.
  apply sum_ext. intros l _. now rewrite Rmult_comm, dot_comm.
Qed.

Lemma theta_mirror c z j : theta (mirror c z) j = 2 * theta c j - theta z j.
Proof. unfold theta, times, mirror. termwise. ring. Qed.

Lemma misfit_mirror a z : solves a -> misfit (mirror (centre a) z) = misfit z.
Proof.
  intros solved. set (c := centre a). unfold misfit.
  assert (norm2 rows (minus e (fitted (mirror c z))) - norm2 rows (minus e (fitted z)) =
          4 * dot rows a (fitted z) - 4 * dot rows a (fitted c)) as of_rows.
  { termwise. rewrite <- solved by auto. fold c.
    replace (fitted (mirror c z) i) with (2 * fitted c i - fitted z i); [ring|].
    unfold fitted, times. termwise. rewrite theta_mirror. ring. }
  assert (norm2 columns (mirror c z) - norm2 columns z = 4 * dot columns c c - 4 * dot columns c z).
  { termwise. unfold mirror. ring. }
  rewrite !adjoint in of_rows. fold c in of_rows. lra.
Qed.

End Regression.

(** [mass] is the evidence, so [moment / mass] is the posterior mean of θ_j. *)
Theorem update_is_the_posterior_mean rows columns X C e a density integral j mass moment :
  let joint z := density (misfit rows columns X C e z) in
  let best := centre rows columns X C a in
  solves rows columns X C e a -> linear integral -> symmetric integral best ->
  integral joint mass -> integral (fun z => theta columns C z j * joint z) moment ->
  moment = theta columns C best j * mass.
Proof.
  intros joint best solved [unique combine] mirrored Hmass Hmoment.
  pose proof (combine _ _ _ _ (2 * theta columns C best j) (-1) Hmass Hmoment) as other.
  apply mirrored in Hmoment. simpl in *.
  replace (fun z => _ * joint (mirror best z)) with
    (fun z => 2 * theta columns C best j * joint z + -1 * (theta columns C z j * joint z))
    in Hmoment.
  - pose proof (unique _ _ _ Hmoment other). lra.
  - extensionality z. unfold joint, best. rewrite theta_mirror, misfit_mirror by auto. ring.
Qed.

(** Over several priors, the posterior mean averages theirs by their posterior chances. *)
Theorem priors_are_averaged n (chance mass moment mean : vector) :
  let evidence := dot n chance mass in
  (forall h, (h < n)%nat -> moment h = mean h * mass h) ->
  dot n chance moment / evidence = dot n (fun h => chance h * mass h / evidence) mean.
Proof.
  intros evidence each. clearbody evidence. unfold Rdiv. termwise. rewrite each by auto. ring.
Qed.

(** One label with error 2 and a unit prior give the mean 1. The integral sums over two points. *)
Example update_is_the_posterior_mean_example :
  let joint z := exp (- misfit 1 1 unit unit (fun _ => 2) z / 2) in
  let best := centre 1 1 unit unit (fun _ => 1) in
  let total f := f (fun _ => 3) + f (mirror best (fun _ => 3)) in
  total (fun z => theta 1 unit z O * joint z) = theta 1 unit best O * total joint.
Proof.
  intros. apply (update_is_the_posterior_mean 1 1 unit unit (fun _ => 2) (fun _ => 1)
    (fun m => exp (- m / 2)) (fun f v => total f = v)); auto.
  - intros i ?. compute_example.
  - unfold total. split; intros; subst; ring.
  - intros f v <-. unfold total. fold best. rewrite Rplus_comm. do 2 f_equal.
    extensionality i. unfold mirror. ring.
Qed.

Example priors_are_averaged_example :
  let chance := fun _ => 1 / 2 in let mass h := INR h + 1 in
  dot 2 chance (fun h => INR h * mass h) / dot 2 chance mass =
  dot 2 (fun h => chance h * mass h / dot 2 chance mass) INR.
Proof. intros. now apply priors_are_averaged. Qed.
