PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check --constraint constraints.txt
TORCH_VERSION := $(shell sed -n 's/^torch==//p' constraints.txt)

# On Linux, PyPI's torch brings about 3 GB of CUDA libraries. Ask for them with: make demo TORCH=pypi
TORCH ?= $(if $(filter Linux,$(shell uname -s)),cpu,pypi)

.PHONY: demo test
.DEFAULT_GOAL := demo

demo: .venv/installed
	$(BIN)/tlinker annotate examples/news out/news --model fast --gold examples/news
	@echo
	@echo "Next, after '. .venv/bin/activate':"
	@echo "  tlinker score examples/news out/news --confusion    see which labels were mixed up"
	@echo "  tlinker annotate YOUR_FOLDER out/yours              label your own TimeML"
	@echo "  python examples/own_annotator.py                    add an annotator of your own"

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.venv/installed: setup.cfg constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) and sys.exit(); sys.exit("tlinker needs Python 3.11 or newer: make PYTHON=python3.11")'
	@echo "Installing tlinker into .venv (about 1.5 GB, a few minutes) ..."
	@$(PYTHON) -m venv .venv
ifeq ($(TORCH),cpu)
	@$(INSTALL) torch==$(TORCH_VERSION)+cpu 2>/dev/null \
	  || $(INSTALL) torch==$(TORCH_VERSION)+cpu --index-url https://download.pytorch.org/whl/cpu --no-deps \
	  || { echo "The CPU build of torch is out of reach. For PyPI's CUDA build (3 GB), add TORCH=pypi."; exit 1; }
endif
	@$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	@$(INSTALL) --editable '.[dask,train,dev]'
	@touch $@
