"""Theorems that Coq's kernel checks. `python -m theory.kernel` runs Coq and records the outcome.

The record lets the report list each theorem's axioms where Coq is not installed.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from theory.claim import require

FOLDER = Path(__file__).parent / "coq"
RECORD = "checked.json"
STANDARD_AXIOMS = {
    "classic",
    "functional_extensionality_dep",
    "sig_forall_dec",
    "sig_not_dec",
}
"""Those on which Coq's own library builds the real numbers and the mean value theorem."""


@dataclass(frozen=True)
class Theorem:
    """A step that is the theorem of this name in `theory/coq`."""

    method: ClassVar[str] = "Coq"
    title: str
    name: str
    folder: Path = FOLDER

    def check(self) -> list[str]:
        record = json.loads((self.folder / RECORD).read_text(encoding="utf-8"))
        require(record["sources"] == digest(self.folder), "a proof has changed: run `make proofs`")
        found = record["theorems"][self.name]
        return [
            f"Proved in `{found['file']}`: `{found['statement']}`",
            f"Example: `{found['example']}`",
            f"Axioms: {', '.join(found['axioms']) or 'none'}",
        ]


def sources(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.v"))}


def digest(folder: Path) -> str:
    return hashlib.sha256(json.dumps(sources(folder)).encode()).hexdigest()


def stated(text: str, kind: str) -> dict[str, tuple[str, str]]:
    """By name: the statement, on one line, and its proof."""
    found = re.findall(rf"(?ms)^({kind} (\w+).*?)^Proof\.(.*?)(?:Qed|Admitted)\.", text)
    return {name: (" ".join(statement.split()), proof) for statement, name, proof in found}


def axioms(folder: Path, names: dict[str, list[str]]) -> dict[str, list[str]]:
    """Compile a copy of the folder, and ask Coq what the names in each file rest on."""
    with tempfile.TemporaryDirectory() as build:

        def run(program: str, *arguments: str) -> str:
            command = [program, "-Q", ".", "Theory", *arguments]
            done = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
            require(done.returncode == 0, done.stderr)
            return done.stdout

        shutil.copytree(folder, build, dirs_exist_ok=True)
        for file, own in names.items():
            with Path(build, file).open("a", encoding="utf-8") as text:
                text.writelines(f'\nRedirect "{name}" Print Assumptions {name}.' for name in own)
        for file in run("coqdep", "-sort", *names).split():
            run("coqc", file)
        return {
            path.stem: sorted(
                set(re.findall(r"(?m)^(?!Axioms:|Closed under)(?:\w+\.)*(\w+)", path.read_text()))
            )
            for path in Path(build).glob("*.out")
        }


def checked(folder: Path) -> dict[str, Any]:
    """The record. Each theorem must have an example that applies it, and no axiom of our own."""
    theorems, names = {}, {}
    for file, text in sources(folder).items():
        own, examples = stated(text, "Theorem"), stated(text, "Example")
        names[file] = [*own, *examples]
        for name, (statement, _) in own.items():
            example, proof = examples.get(f"{name}_example", ("", ""))
            require(re.search(rf"\b{name}\b", proof), f"no example applies {name}")
            theorems[name] = {"file": file, "statement": statement, "example": example}
    found = axioms(folder, names)
    for name, used in found.items():
        require(set(used) <= STANDARD_AXIOMS, f"{name} assumes {set(used) - STANDARD_AXIOMS}")
    listed = {name: each | {"axioms": found[name]} for name, each in theorems.items()}
    return {"sources": digest(folder), "theorems": listed}


if __name__ == "__main__":
    try:
        record = checked(FOLDER)
    except AssertionError as error:
        sys.exit(str(error))
    text = json.dumps(record, indent=2, ensure_ascii=False) + "\n"
    (FOLDER / RECORD).write_text(text, encoding="utf-8", newline="\n")
    print(f"Coq checked {len(record['theorems'])} theorems and their examples.")
