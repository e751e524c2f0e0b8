# Every target makes its own environment in .venv, from the versions pinned in requirements.txt.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: app report results test lint install bench lock lowest wheels

report: $(READY)
	$(BIN)/sim report --out reports

app: $(READY)
	$(BIN)/sim app

results: $(READY)
	$(BIN)/python results/remake.py

test: $(READY)
	$(BIN)/pytest -q -n 2 --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

bench: $(READY)
	$(BIN)/python -m benchmarks

# Pins the dependencies of pyproject.toml again, for every platform and Python from 3.11.
lock: $(READY)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml -o requirements.txt

# Are the lower bounds true, and has each system that docs/installing.md names its wheels?
lowest wheels: $(READY)
	$(BIN)/pip install --quiet uv
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m tests.installing.$@

$(READY): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit("sim needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	touch $@
