# `make run` and `make test` set up all that they need first.
PYTHON ?= python3
BIN := .venv/bin
# PyPI's torch for Linux brings gigabytes of CUDA. For a small one, see docs/installing.md.
TORCH ?= torch==2.13.0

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

$(BIN)/python:
	@sh packaging/system-packages.sh python $(PYTHON)
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/python
	$(BIN)/pip install $(TORCH)
	$(BIN)/pip install --editable .
	touch $@

.venv/.dev .venv/.bundle: .venv/.%: .venv/.app
	$(BIN)/pip install --editable '.[$*]'
	touch $@
