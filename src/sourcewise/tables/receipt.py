"""Which files `select` wrote, and which are therefore no sources.

A hidden receipt holds the hash of each file written. A file is ours only while it matches.
"""

import hashlib
import json
from pathlib import Path

FILES = ("predictions.csv", "sources.csv", "report.html", "model.json")
EXTRAS = ("row_weights.csv", "targets.csv")
"""Those that only some runs write."""
RECEIPT = ".sourcewise.json"


def is_output(path: str | Path) -> bool:
    """Whether `select` wrote this file, and nobody has changed it since."""
    if not str(path).endswith(FILES + EXTRAS):
        return False
    file = Path(path)
    try:
        receipt = json.loads(file.with_name(RECEIPT).read_bytes())
        return not file.is_symlink() and receipt[file.name] == digest(file.read_bytes())
    except (OSError, ValueError, KeyError, TypeError):
        return False


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
