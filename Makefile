PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint benchmarks leaderboards

demo: .venv/installed
	$(BIN)/harness compete --config leaderboards/demo.toml

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/installed-dev
	$(BIN)/pytest tests/benchmarks --capture no

leaderboards: .venv/installed
	for config in leaderboards/*.toml leaderboards/papers/*.toml; do \
		$(BIN)/harness compete --config $$config --out $$(dirname $$config) || exit; \
	done

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable ".[dev,ray]"
	touch $@
