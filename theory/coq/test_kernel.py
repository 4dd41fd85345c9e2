"""`make proofs` refuses what is false, admitted or without an example."""

import shutil

import pytest

from theory import kernel
from theory.claim import CheckError

pytestmark = pytest.mark.skipif(not shutil.which("coqc"), reason="`make proofs` installs Coq")

SOUND = """Theorem same n : n = 1 -> 1 = n.
Proof. now intros. Qed.
Example same_example : 1 = 1.
Proof. now apply same. Qed.
"""


def test_a_sound_theorem_is_recorded(tmp_path):
    (tmp_path / "One.v").write_text(SOUND)
    found = kernel.checked(tmp_path)["theorems"]["same"]
    assert (found["statement"], found["axioms"]) == ("Theorem same n : n = 1 -> 1 = n.", [])


@pytest.mark.parametrize(
    ("text", "failure"),
    [
        (SOUND.replace("1 = n.", "2 = n."), "Error"),
        (SOUND.replace("now intros. Qed.", "Admitted."), "assumes {'same'}"),
        (SOUND.replace("now apply same. Qed.", "apply same. Admitted."), "same_example assumes"),
        ("Axiom luck : False.\n" + SOUND.replace("now intros.", "destruct luck."), "luck"),
        (SOUND.replace("now apply same.", "reflexivity."), "no example applies same"),
    ],
)
def test_an_unsound_one_is_refused(tmp_path, text, failure):
    (tmp_path / "One.v").write_text(text)
    with pytest.raises(CheckError, match=failure):
        kernel.checked(tmp_path)
