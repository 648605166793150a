PYTHON ?= python3
VENV ?= .venv
WORK ?= build/models
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint install dev system-packages models

demo: install
	$(BIN)/sgec transcribe examples/answer.wav | sgec disfluency | sgec correct | sgec filter | sgec report

test: dev
	$(BIN)/python -m pytest

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Rebuilds the shipped weights from the corpora in DATA; see docs/training.md.
models: dev
	@test -n "$(DATA)" || { echo "Name the corpora's folder: make models DATA=..." >&2; exit 2; }
	recipes/all.sh "$(DATA)" "$(WORK)"

install: $(VENV)/.installed
dev: $(VENV)/.dev-installed

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

$(VENV)/.dev-installed: pyproject.toml constraints.txt | $(BIN)/python system-packages
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@ $(VENV)/.installed

system-packages:
	@tests/system-packages.sh
