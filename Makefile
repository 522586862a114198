PYTHON ?= python3
BIN := .venv/bin
# More processes than two cores can run, because many tests spend their time waiting.
WORKERS ?= 3
# Without cached bytecode, each pytest process spends seconds on rewriting assertions.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play test test-all test-windows quick lint bench clean

play: .venv/installed
	@$(BIN)/cpm-robots $(ARGS)

test: lint
	$(BIN)/pytest -q -n $(WORKERS) --dist worksteal -m 'not exhaustive' $(ARGS)

test-all: lint
	$(BIN)/pytest -q -n $(WORKERS) --dist worksteal $(ARGS)

test-windows: .venv/installed-dev
	@$(BIN)/python -m tests.windows.environment
	$(BIN)/pytest -q tests/windows $(ARGS)

quick: .venv/installed-dev
	$(BIN)/pytest -q -n 2 --dist worksteal -m 'not slow and not exhaustive' $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict --platform linux robots config
	$(BIN)/mypy --strict --platform win32 --cache-dir .mypy_cache/win32 robots config
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m bench $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: setup.cfg pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: setup.cfg pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
