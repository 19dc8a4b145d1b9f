PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: setup demo test lint bench

setup: $(READY)

$(READY): pyproject.toml hatch_build.py $(wildcard bench/games/reversi/native/*)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip --version >/dev/null 2>&1 || $(BIN)/python -m ensurepip
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# With no terminal to press Ctrl-C in, the demo builds its site and ends.
demo: $(READY)
	$(BIN)/ladder demo $$(test -t 0 && test -t 1 || echo --no-serve)

test: $(READY)
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks.referee
	$(BIN)/python -m benchmarks.verify
	$(BIN)/python -m benchmarks.duels
	$(BIN)/python -m benchmarks.players
