PYTHON ?= python3
BIN := .venv/bin
COMPILE := uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate --quiet
# Packages are compiled on first use. Unless that is kept, every process that starts does it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup test quick lint pins

run: setup
	$(BIN)/rehearse

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Rehearse needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --no-compile --constraint constraints.txt --editable '.[dev]'
	touch $@

# Browser tests spend half their time waiting, so a third worker pays even on two cores.
test: setup
	$(BIN)/pytest --numprocesses 3 --dist worksteal

# Leaves out what needs a browser, a database server or a downloaded model.
quick: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m 'not needs_models' -k 'not postgres' --ignore tests/journeys

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. Run it after changing the dependencies in pyproject.toml.
pins:
	$(COMPILE) --extra postgres --extra voice --extra dev --output-file constraints.txt
	$(COMPILE) --constraints constraints.txt --output-file requirements.txt
