# Each target does all its own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin
export DENO_NO_UPDATE_CHECK := 1

.PHONY: run test check browsers benchmark

run: .venv/.app
	$(BIN)/wordlens $(ARGS)

test: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.typing $(BIN)/lint-imports
	$(BIN)/djlint --lint templates
	$(BIN)/deno lint static
	$(BIN)/deno fmt --check static

# WebKitGTK has no headless mode, so it gets a screen of its own.
browsers: .venv/.dev
	$(BIN)/pip install --quiet -e '.[browsers]'
	xvfb-run --auto-servernum $(BIN)/pytest tests/other_browsers $(ARGS)

benchmark: .venv/.dev
	$(BIN)/pip install --quiet -e '.[benchmark]'
	$(BIN)/python -m benchmarks $(ARGS)

# The pip that comes with Python 3.11 takes half a minute longer to install.
$(BIN)/python:
	$(PYTHON) -m venv --upgrade-deps .venv

.venv/.app: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e '.[dev]'
	touch $@ .venv/.app
