# Each target does all its own set-up, in .venv. This file must suit macOS's GNU Make 3.81.
BIN := .venv/bin
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(firstword $(shell for name in python3 $(addprefix python3.,11 12 13 14 15 16); do \
    $$name $(IS_RECENT) && echo $$name && break; done) python3)
export DENO_NO_UPDATE_CHECK := 1

.PHONY: run test test-slow check browsers benchmark new-venv

run: .venv/.app
	$(BIN)/wordlens $(ARGS)

# The tests start many Python processes. Without cached bytecode, each would compile the app again.
# tests/conftest.py says which tests stay together on one of the two workers.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 $(BIN)/pytest \
    --numprocesses 2 --dist loadgroup --no-loadscope-reorder

test: .venv/.dev
	$(PYTEST) -m 'not slow' $(ARGS)

# What is slow by nature: sweeps of many views, real models, the wheel, exported files, and
# journeys that wait out a timeout or go through several processes.
test-slow: .venv/.dev
	$(PYTEST) -m slow $(ARGS)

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

# A .venv is usable if its Python is recent and its pip runs from this very folder. Once the
# checkout has been moved or copied, the programs in .venv/bin still point to the old place.
IS_USABLE := $(shell $(BIN)/python $(IS_RECENT) \
    && pip_folder=`$(BIN)/pip --version 2>/dev/null | cut -d ' ' -f 4-` \
    && [ "$${pip_folder%/lib*}" -ef .venv ] && echo yes)
ifneq ($(IS_USABLE),yes)
.venv/.app .venv/.dev: new-venv
endif

# This keeps .venv/nltk_data. The pip that comes with Python 3.11 takes half a minute longer to install.
new-venv:
	@$(PYTHON) $(IS_RECENT) || { \
	    echo "Wordlens needs Python 3.11 or later, but $(PYTHON) gives: `$(PYTHON) --version 2>&1`"; \
	    echo "Install a newer one from https://www.python.org/downloads/ and run make again."; \
	    echo "If you already have one, name it: make run PYTHON=/path/to/python3"; exit 1; } >&2
	rm -rf .venv/.app .venv/.dev .venv/bin .venv/lib .venv/lib64
	$(PYTHON) -m venv --upgrade-deps .venv

# pip writes INSTALLER last, but takes a package for installed even if it was interrupted before that.
FORGET_HALF_INSTALLED := for package in .venv/lib/python3*/site-packages/*.dist-info; do \
    [ -f "$$package/INSTALLER" ] || rm -rf "$$package"; done

.venv/.app: pyproject.toml
	@$(FORGET_HALF_INSTALLED)
	$(BIN)/pip install -e .
	touch $@

.venv/.dev: pyproject.toml
	@$(FORGET_HALF_INSTALLED)
	rm -f .venv/.app
	$(BIN)/pip install -e '.[dev]'
	touch $@ .venv/.app
