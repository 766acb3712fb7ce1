PYTHON ?= python3
# Where the tests get NATS and MongoDB: local (found or fetched binaries) or docker.
SERVERS ?= local
# Passed on to pytest or to a benchmark.
ARGS ?=

BIN := .venv/bin
READY := .venv/ready
UV := $(BIN)/uv
QUESTION := How can hospitals slow the evolution of antibiotic resistance, limit its spread between patients and reduce unnecessary prescribing?

.DEFAULT_GOAL := help
.PHONY: help install demo test quick lint check format schemas lock lowest chaos

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z%-]+:.*## / {printf "  make %-10s %s\n", $$1, $$2}' Makefile

install: $(READY) ## Install Peirce and its development tools into .venv

$(READY): pyproject.toml requirements-dev.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Peirce needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $$(grep -o '^uv==[0-9.]*' requirements-dev.lock)
	$(UV) pip install --quiet --compile-bytecode --python .venv -r requirements-dev.lock -e .
	@touch $@

demo: $(READY) ## Verify a hypothesis and explore a question, on examples/
	$(BIN)/peirce verify "Statins reduce major cardiovascular events" examples/statins --model local
	$(BIN)/peirce discover "$(QUESTION)" examples/resistance.jsonl --model local

test: $(READY) ## Run the tests, fetching the models and servers that they need
	PEIRCE_TEST_SERVERS=$(SERVERS) $(BIN)/pytest $(ARGS)

quick: $(READY) ## Run the tests of each library and service that need no model, server or browser
	$(BIN)/pytest -q -m "not (models or servers or browser or slow)" tests/libs tests/services \
		tests/compatibility $(ARGS)

test-%: $(READY) ## Run one service's own tests, as in: make test-verdict
	PEIRCE_TEST_SERVERS=$(SERVERS) $(BIN)/pytest tests/services/$* $(ARGS)

lint: $(READY) ## Run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test ## Everything that CI runs

format: $(READY) ## Format the code
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

schemas: $(READY) ## Write contracts/schemas/ again from the event types
	$(BIN)/python -m tests.compatibility.schemas contracts/schemas

lock: ## Pin the dependencies again
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --extra dev pyproject.toml -o requirements-dev.lock
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate -c requirements-dev.lock pyproject.toml -o requirements.lock

lowest: $(READY) ## Run the tests with each dependency at its lower bound, in .venv-lowest
	$(UV) venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(UV) pip install --quiet --python .venv-lowest --resolution lowest-direct -e '.[dev]'
	PEIRCE_TEST_SERVERS=$(SERVERS) .venv-lowest/bin/pytest $(ARGS)

bench-%: $(READY) ## Run a benchmark: see docs/benchmarks.md
	$(BIN)/python -m benchmarks.$(subst -,_,$*) $(ARGS)

chaos: $(READY) ## Kill services and servers under load, and check that nothing is lost
	$(BIN)/python -m benchmarks.chaos $(ARGS)
