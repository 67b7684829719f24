PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
MODELS_VENV ?= .venv-models
PYTEST_ARGS ?= -n 2 --dist loadfile

# The tests start many processes, each of which would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-long test-browsers test-models test-js test-tools lint install install-dev

demo: install
	$(BIN)/memory-manager demo $(DEMO_ARGS)

test: test-tools test-js
	$(BIN)/pytest -m "not long and not models" $(PYTEST_ARGS)

test-long: test-tools
	$(BIN)/pytest -m long $(PYTEST_ARGS)

test-browsers: test-tools
	$(BIN)/python -m uv pip install --quiet -c constraints.txt -e '.[browsers]'
	scripts/install-browsers $(VENV)/geckodriver
	PATH="$(abspath $(VENV))/geckodriver/bin:$$PATH" $(BIN)/pytest tests/engines

# On a busy machine, PyTorch's threads spend many times longer waiting for each other than working.
test-models: $(MODELS_VENV)/.installed
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(MODELS_VENV)/bin/pytest tests/models

test-js:
	node --test tests/ui/*.test.js

test-tools: install-dev
	scripts/install-test-tools $(BIN)/python

lint: install-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint --max-warnings 0

install: $(VENV)/.installed
install-dev: $(VENV)/.installed-dev

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Python packages into $(VENV)"
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Python packages into $(VENV)"
	$(BIN)/python -m pip install --quiet -c constraints.txt uv
	$(BIN)/python -m uv pip install --quiet -c constraints.txt -e '.[dev]'
	@touch $@ $(VENV)/.installed

# Apart, since Transformers needs older releases than constraints.txt pins. PyTorch comes through pip, so that
# PIP_FIND_LINKS or PIP_EXTRA_INDEX_URL can supply a build without CUDA.
$(MODELS_VENV)/.installed: pyproject.toml
	@echo "Installing PyTorch and Sentence Transformers into $(MODELS_VENV)"
	$(PYTHON) -m venv $(MODELS_VENV)
	$(MODELS_VENV)/bin/python -m pip install --quiet --no-deps --no-compile uv torch==2.13.0
	$(MODELS_VENV)/bin/python -m uv pip install --quiet -e '.[postgres,sentence-transformers,training]' torch==2.13.0 pytest hypothesis
	@touch $@

node_modules/.installed: package.json package-lock.json
	@command -v npm >/dev/null || { echo "ESLint needs Node 20.19 or later, with npm." >&2; exit 1; }
	@echo "Installing ESLint into node_modules"
	npm ci --loglevel=error
	@touch $@
