"""Read the arrays in a `torch.save` file, without torch and without running any of its code.

The file is a pickle, which may name any function. Here each name that a dict of arrays needs
resolves to an inert stand-in, and any other name is refused. Not even NumPy's unpickling runs.
"""

import io
import math
import pickle
import zipfile
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from sourcewise.core.errors import InputError

LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
STORAGE_TYPES = {
    "DoubleStorage": "<f8",
    "FloatStorage": "<f4",
    "HalfStorage": "<f2",
    "LongStorage": "<i8",
    "IntStorage": "<i4",
    "ShortStorage": "<i2",
    "CharStorage": "i1",
    "ByteStorage": "u1",
    "BoolStorage": "?",
}


def read_samples(path: Path) -> np.ndarray:
    """The array or tensor under `samples`, from either of torch's formats."""
    try:
        with path.open("rb") as file:
            is_zip = file.read(2) == b"PK"
            file.seek(0)
            saved = _read_zip(file) if is_zip else _read_legacy(file)
        samples = saved.get("samples") if isinstance(saved, dict) else None
        if not isinstance(samples, _Array | _Tensor):
            raise ValueError("it is not a dict with an array or a tensor under 'samples'")
        return samples.values()
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise InputError(f"{path} cannot be read as an AdaTime file: {error}") from error


class _Dtype:
    def __init__(self, code: str, *_: Any) -> None:
        self.code = code

    def __setstate__(self, state: tuple) -> None:
        self.code = state[1] + self.code  # the byte order


class _Array:
    def __init__(self, *_: Any) -> None:
        pass

    def __setstate__(self, state: tuple) -> None:
        _, self.shape, self.dtype, self.fortran, self.data = state

    def values(self) -> np.ndarray:
        if np.dtype(self.dtype.code).kind not in "fiu":
            raise ValueError("its samples are not numbers")
        flat = np.frombuffer(self.data, self.dtype.code)
        return flat.reshape(self.shape, order="F" if self.fortran else "C")


@dataclass
class _Storage:
    dtype: np.dtype
    data: bytes = b""


class _Tensor:
    def __init__(self, storage: _Storage, offset: int, shape: tuple, strides: tuple, *_: Any):
        self.storage, self.offset, self.shape, self.strides = storage, offset, shape, strides

    def values(self) -> np.ndarray:
        """A view of the storage. NumPy refuses one that reaches outside it."""
        dtype, data = self.storage.dtype, self.storage.data
        if math.prod(self.shape) * dtype.itemsize > len(data):
            raise ValueError("its samples are larger than the data that it holds")
        strides = [step * dtype.itemsize for step in self.strides]
        return np.ndarray(self.shape, dtype, data, self.offset * dtype.itemsize, strides)


STAND_INS = {
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy._core.multiarray._reconstruct": _Array,
    "numpy.ndarray": None,
    "numpy.dtype": _Dtype,
    "_codecs.encode": lambda text, _: text.encode("latin-1"),  # how protocol 2 spells bytes
    "collections.OrderedDict": OrderedDict,
    "torch._utils._rebuild_tensor_v2": _Tensor,
    **{f"torch.{name}": code for name, code in STORAGE_TYPES.items()},
}


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        self.storages: dict[str, _Storage] = {}

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in STAND_INS:
            raise ValueError(f"it asks for {module}.{name}, and only arrays and tensors are read")
        return STAND_INS[f"{module}.{name}"]

    def persistent_load(self, reference: Any) -> _Storage:
        _, code, key, *_ = reference
        if code not in STORAGE_TYPES.values():
            raise ValueError("it holds a storage of an unknown type")
        return self.storages.setdefault(key, _Storage(np.dtype(code)))


def _read_zip(file: BinaryIO) -> Any:
    """`<root>/data.pkl` is the pickle, and `<root>/data/<key>` holds each storage."""
    with zipfile.ZipFile(file) as archive:
        root = zipfile.Path(archive) / archive.namelist()[0].partition("/")[0]
        if (root / "byteorder").exists() and (root / "byteorder").read_bytes() != b"little":
            raise ValueError("it was saved on a big-endian machine")
        unpickler = _Unpickler(io.BytesIO((root / "data.pkl").read_bytes()))
        saved = unpickler.load()
        for key, storage in unpickler.storages.items():
            storage.data = (root / "data" / key).read_bytes()
    return saved


def _read_legacy(file: BinaryIO) -> Any:
    """Five pickles (magic, version, system, object, keys), then each storage after its length."""
    if _Unpickler(file).load() != LEGACY_MAGIC:
        raise ValueError("torch.save did not write it")
    _Unpickler(file).load()
    _Unpickler(file).load()
    unpickler = _Unpickler(file)
    saved = unpickler.load()
    for key in _Unpickler(file).load():
        storage = unpickler.storages[key]
        storage.data = file.read(int.from_bytes(file.read(8), "little") * storage.dtype.itemsize)
    return saved
