PYTHON ?= python3
BIN := .venv/bin
# An editable install builds the clock from these, or copies them.
INSTALLED_FROM := pyproject.toml mud_harness_pytest.py hatch_build.py $(wildcard harness/clock/native/*.* harness/clock/native/*/*.[ch])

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

# The system's pip can fill a venv, and is seconds quicker than making the venv's own first.
$(BIN)/python:
	$(PYTHON) -m venv --without-pip .venv

INSTALL = if [ -x $(BIN)/pip ]; then pip=$(BIN)/pip; \
	elif $(PYTHON) -m pip --help 2>/dev/null | grep -q -e '--python '; then pip="$(PYTHON) -m pip --python $(BIN)/python"; \
	else pip=$(BIN)/pip; $(BIN)/python -m ensurepip --default-pip >/dev/null; fi; \
	MUD_HARNESS_MAKE_BUILDS_CLOCK=1 $$pip install --quiet pip

# gcc builds the clock while pip works, and gives way, as pip can use only one core. Where it cannot, zig does.
# An editable install compiles no bytecode, and the server's start would pay for that.
.venv/installed: $(INSTALLED_FROM) | $(BIN)/python
	@echo "Installing into .venv, and building the clock"
	@nice -n 19 $(BIN)/python hatch_build.py --quick 2>.venv/quick-build.log & gcc=$$!; \
	$(INSTALL) --no-compile --editable . || { wait; exit 1; }; \
	wait $$gcc || $(BIN)/python hatch_build.py
	$(BIN)/python -m compileall -q refserver
	touch $@

.venv/installed-dev: $(INSTALLED_FROM) | $(BIN)/python
	@echo "Installing into .venv, with the tools for developers"
	@$(INSTALL) --editable '.[dev]'
	$(BIN)/python hatch_build.py
	$(BIN)/python -m compileall -q refserver
	touch $@ .venv/installed
