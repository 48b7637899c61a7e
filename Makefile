PYTHON ?= python3
BIN := .venv/bin

.PHONY: quick test test-on-clusters test-on-local-ray test-the-rest lint

quick: .venv/installed
	$(BIN)/rlga run quick --out results/quick

# Side by side, since the tests on Ray mostly wait.
test: .venv/installed-dev
	$(MAKE) --jobs 3 --keep-going --output-sync test-on-clusters test-on-local-ray test-the-rest

test-on-clusters:
	$(BIN)/python -m pytest tests/cluster/test_cluster.py

test-on-local-ray:
	$(BIN)/python -m pytest tests/cluster --ignore tests/cluster/test_cluster.py

test-the-rest:
	nice -n 19 $(BIN)/python -m pytest --ignore tests/cluster

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
