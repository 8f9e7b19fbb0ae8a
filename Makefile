# `make run` and `make test` set up all that they need first.
PYTHON ?= python3
BIN := .venv/bin
# PyPI's torch for Linux brings gigabytes of CUDA. For a small one, see docs/installing.md.
TORCH ?=
TESTED_TORCH := torch==2.13.0
# Another Python gets a new environment.
ENVIRONMENT := .venv/.python-$(shell $(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])')

.PHONY: run test gpu app clean

run: .venv/.app
	@sh packaging/system-packages.sh app
	$(BIN)/nlg-trainer

test: .venv/.dev
	@sh packaging/system-packages.sh tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

gpu: .venv/.dev
	$(BIN)/pytest tests/writers/test_cuda.py
	$(BIN)/python -m benchmarks.devices

app: .venv/.bundle
	$(BIN)/pyinstaller --noconfirm packaging/nlg-trainer.spec

clean:
	rm -rf .venv build dist

$(ENVIRONMENT):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "NLG Trainer needs Python 3.11 or newer. Name one: make PYTHON=python3.12 run"; exit 1; }
	@sh packaging/system-packages.sh python $(PYTHON)
	$(PYTHON) -m venv --clear .venv
	touch $@

.venv/.app: pyproject.toml $(ENVIRONMENT)
	$(BIN)/pip install $(or $(TORCH),$(TESTED_TORCH) || echo "Another release of torch will do.")
	$(BIN)/pip install --editable .
	touch $@

.venv/.dev .venv/.bundle: .venv/.%: .venv/.app
	$(BIN)/pip install --editable '.[$*]'
	touch $@
