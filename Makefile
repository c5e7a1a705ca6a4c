PYTHON ?= python3
# Where Linux without an NVIDIA GPU gets PyTorch's CPU build. Empty takes PyPI's, which is for CUDA.
TORCH_INDEX ?= $(if $(filter Linux,$(shell uname)),$(if $(shell command -v nvidia-smi),,https://download.pytorch.org/whl/cpu))

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check
RUNNABLE := .venv/.installed
TESTABLE := .venv/.installed-dev
MIRROR := $(or $(CROPCORE_MIRROR),$(wildcard ../shared/data))
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null

.PHONY: setup run test lint bench

setup: $(RUNNABLE)

# The records are fetched only from a mirror. Without one, the dashboard offers the download.
run: export CROPCORE_MIRROR := $(MIRROR)
run: $(RUNNABLE)
	$(if $(MIRROR),-$(BIN)/cropcore data pull)
	$(BIN)/cropcore app $(ARGS)

# Each worker gets one thread: more would only compete with the other worker's.
test: $(TESTABLE)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(TESTABLE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(TESTABLE)
	$(BIN)/python -m benchmarks $(ARGS)

# An environment that an older Python built is replaced.
$(RUNNABLE): requirements.txt pyproject.toml
ifneq ($(shell test -x $(BIN)/pip && $(BIN)/python $(IS_NEW_ENOUGH) && echo yes),yes)
	$(if $(shell $(PYTHON) $(IS_NEW_ENOUGH) && echo yes),,$(error cropcore needs Python 3.15 or later: install it, and name it as in `make run PYTHON=python3.15`))
	$(PYTHON) -m venv --clear .venv
endif
ifneq ($(TORCH_INDEX),)
	@$(PIP) --no-deps --retries 1 --timeout 15 --index-url $(TORCH_INDEX) $(shell grep '^torch==' requirements.txt) \
		|| echo "PyTorch's CPU build is out of reach, so its larger CUDA build comes from PyPI; that runs on a CPU too."
endif
	$(PIP) --requirement requirements.txt
	touch $@

$(TESTABLE): requirements-dev.txt $(RUNNABLE)
	$(PIP) --requirement requirements-dev.txt
	touch $@
