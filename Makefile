# Needs Python 3.11, git and make. Everything else goes into .tools/ and .venv/.
PYTHON ?= $(shell command -v python3.11 || command -v python3)
UV_VERSION := 0.14.0
UV := .tools/uv-$(UV_VERSION)/bin/uv
BIN := .venv/bin

.PHONY: env reproduce test audit proofs mutants lint benchmark

env: $(UV)
	@# uv would rebuild .venv every time for a shim, so it gets the interpreter behind it.
	$(UV) sync --locked --python "$$("$(PYTHON)" -c 'import sys; print(sys.executable)')"
	@PYTHON=$(BIN)/python scripts/openmp.sh

$(UV):
	"$(PYTHON)" -m venv .tools/uv-$(UV_VERSION)
	.tools/uv-$(UV_VERSION)/bin/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)

reproduce: env
	$(BIN)/dvc repro --force

test: env
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto

audit: env
	$(BIN)/python -m theory

proofs: env
	@scripts/coq.sh
	$(BIN)/python -m theory.kernel
	$(BIN)/pytest -q theory/coq

mutants: env
	$(BIN)/python -m theory.mutants $(OPTIONS)

lint: env
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: env
	$(BIN)/python -m experiments.benchmarks $(PARTS)
