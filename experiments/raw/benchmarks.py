"""Each benchmark's folder, as windows of signal by domain. Class labels are never used."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa

from experiments.raw.torch_file import read_samples
from experiments.settings import Array
from sourcewise.core.errors import InputError

SPLITS = ("train", "test")


def read_adatime(folder: Path, channels: int) -> dict[str, Array]:
    """From `{train,test}_<domain>.pt`."""
    parts = defaultdict(list)
    for split in SPLITS:
        for path in sorted(folder.glob(f"{split}_*.pt")):
            domain = path.stem.removeprefix(f"{split}_")
            parts[domain].append(_channels_first(read_samples(path), channels, path))
    return _joined(parts, folder, "train_<domain>.pt")


def read_uda4tsc(folder: Path, channels: int) -> dict[str, Array]:
    """From `source=<S>/target=<T>/domain_name={source,target}/{train,test}/*.arrow`.

    A domain is stored once for each pair that it is in. Only its first copy is read.
    """
    copies: dict[str, Path] = {}
    for pair in sorted(folder.glob("source=*/target=*")):
        for role, named in {"source": pair.parent, "target": pair}.items():
            copies.setdefault(named.name.removeprefix(f"{role}="), pair / f"domain_name={role}")
    parts = {
        domain: [
            _channels_first(_read_arrow(path), channels, path)
            for split in SPLITS
            for path in sorted((copy / split).glob("data*.arrow"))
        ]
        for domain, copy in copies.items()
    }
    return _joined(parts, folder, "source=<S>/target=<T>/domain_name=<role>/train/data*.arrow")


READERS = {"adatime": read_adatime, "uda4tsc": read_uda4tsc}


def _read_arrow(path: Path) -> np.ndarray:
    try:
        with pa.memory_map(str(path)) as file:
            column = pa.ipc.open_stream(file).read_all()["mts"]
            return np.array([np.stack(window) for window in column.to_numpy()], dtype=float)
    except (pa.ArrowException, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} has no Arrow column mts of equal windows: {error}") from error


def _channels_first(samples: np.ndarray, channels: int, path: Path) -> Array:
    """As (windows, channels, length), whichever axis the channels were on."""
    windows = samples[:, None] if samples.ndim == 2 else samples
    if windows.ndim != 3 or windows.shape[1:].count(channels) != 1:
        raise InputError(
            f"{path} has samples of shape {samples.shape}, where exactly one axis after the first "
            f"must hold the {channels} channels. Check channels in the manifest."
        )
    return (windows if windows.shape[1] == channels else windows.swapaxes(1, 2)).astype(float)


def _joined(parts: dict[str, list[Array]], folder: Path, layout: str) -> dict[str, Array]:
    if len(parts) < 2 or not all(parts.values()):
        raise InputError(f"{folder} must hold {layout} for each of two or more domains.")
    if len({part.shape[2] for found in parts.values() for part in found}) > 1:
        raise InputError(f"The windows in {folder} differ in length. Keep one data set a folder.")
    return {domain: np.concatenate(found) for domain, found in sorted(parts.items())}
