import numpy as np
import pytest

from experiments.raw.torch_file import read_samples
from sourcewise.core.errors import InputError

pytestmark = pytest.mark.parametrize("legacy", [True, False], ids=["legacy", "zip"])
VALUES = np.arange(24.0).reshape(2, 3, 4)


@pytest.mark.parametrize("array", [VALUES, VALUES.T, VALUES.astype(">f4"), VALUES.astype(int)])
def test_arrays_come_back(tmp_path, torch_save, legacy, array):
    path = torch_save({"samples": array, "labels": np.ones(2)}, tmp_path / "a.pt", legacy)
    np.testing.assert_array_equal(read_samples(path), array)


def test_a_tensor_is_a_view_of_its_storage(tmp_path, torch_save, tensor, legacy):
    view = tensor(VALUES.ravel(), 12, (4, 3), (1, 4))
    path = torch_save({"samples": view}, tmp_path / "a.pt", legacy)
    np.testing.assert_array_equal(read_samples(path), VALUES[1].T)


@pytest.mark.parametrize("view", [(20, (12,), (1,)), (0, (10**12,), (0,)), (0, (3,), (-1,))])
def test_a_view_outside_its_storage_is_refused(tmp_path, torch_save, tensor, legacy, view):
    path = torch_save({"samples": tensor(VALUES.ravel(), *view)}, tmp_path / "a.pt", legacy)
    with pytest.raises(InputError, match=r"a\.pt"):
        read_samples(path)


def test_code_in_a_file_does_not_run(tmp_path, torch_save, legacy, capsys):
    class Greeting:
        def __reduce__(self):
            return print, ("ran",)

    path = torch_save({"samples": VALUES, "labels": Greeting()}, tmp_path / "a.pt", legacy)
    with pytest.raises(InputError, match=r"asks for .*print"):
        read_samples(path)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("saved", [[1], {"X": VALUES}, {"samples": np.array([{}])}])
def test_other_contents_are_refused(tmp_path, torch_save, legacy, saved):
    with pytest.raises(InputError, match="samples"):
        read_samples(torch_save(saved, tmp_path / "a.pt", legacy))


def test_a_file_cut_short_is_refused(tmp_path, torch_save, tensor, legacy):
    whole = tensor(VALUES.ravel(), 0, (24,), (1,))
    path = torch_save({"samples": whole}, tmp_path / "a.pt", legacy)
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(InputError, match=r"a\.pt"):
        read_samples(path)
