PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
MIRROR := $(or $(CROPCORE_MIRROR),$(wildcard ../shared/data))

.PHONY: setup run test lint bench

setup: $(READY)

# The records are fetched only from a mirror. Without one, the dashboard offers the download.
run: export CROPCORE_MIRROR := $(MIRROR)
run: $(READY)
	$(if $(MIRROR),-$(BIN)/cropcore data pull)
	$(BIN)/cropcore app $(ARGS)

# Each worker gets one thread: more would only compete with the other worker's.
test: $(READY)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

$(READY): requirements.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check --requirement requirements.txt
	touch $@
