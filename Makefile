PYTHON ?= python3
BIN := .venv/bin
CLOCK_SOURCES := hatch_build.py $(wildcard harness/clock/native/*.* harness/clock/native/*/*.[ch])

.PHONY: run run-container test lint soak bench

run: .venv/installed
	$(BIN)/behave

run-container: .venv/installed
	scripts/local-image base
	$(BIN)/behave -D runtime=container

test: .venv/installed-dev system-packages
	$(BIN)/pytest -n auto
	$(BIN)/behave --format progress

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python hatch_build.py --check

soak: .venv/installed-dev system-packages
	$(BIN)/pytest -m soak -n auto

bench: .venv/installed-dev system-packages
	$(BIN)/python -m bench

.PHONY: system-packages
system-packages:
	scripts/install-packages .ci/packages.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Installing builds the clock library. An editable install compiles no bytecode, and the server's start would pay for that.
.venv/installed: pyproject.toml $(CLOCK_SOURCES) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q refserver
	touch $@

.venv/installed-dev: pyproject.toml $(CLOCK_SOURCES) | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q refserver
	touch $@ .venv/installed
