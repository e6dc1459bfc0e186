# `make demo` needs only Python and PyPI. `make test` also installs Debian's packages.

PYTHON ?= python3
BIN := .venv/bin
# One more than there are cores, since some tests only wait for a deadline.
WORKERS ?= $(shell echo $$(($$(getconf _NPROCESSORS_ONLN) + 1)))
CHIPWHISPERER := .venv-chipwhisperer
LOWEST := .venv-lowest
# Installing also compiles the native back end, so it is redone when that changes.
INSTALLED := pyproject.toml setup.py $(shell find extension targets/firmware/library -type f)

.PHONY: demo quick test test-slow test-lowest wheels prepared lint debian generate

demo: .venv/demo-installed
	$(BIN)/python examples/sign_and_verify.py
	$(BIN)/pymukummer validate m0

# With OBJCACHE, Verilator's runtime is compiled once, and not for each design.
PYTEST = PATH="$(CURDIR)/$(BIN):$$PATH" OBJCACHE="$$(command -v ccache)" \
	pytest -n $(WORKERS) --dist worksteal -q --durations=15
# These tests need no cross-compiler and no simulator, and --quick fails one that starts either.
QUICK := tests/model tests/api tests/analysis tests/points tests/kat

quick: lint
	$(BIN)/pytest -n auto --dist worksteal -q --quick -m "not slow" $(QUICK)

test: lint prepared
	$(PYTEST) -m "not slow"

test-slow: prepared test-lowest
	$(PYTEST) -m slow

# The quick tier again, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/python -m tools.import_everything
	$(LOWEST)/bin/pytest -n auto --dist worksteal -q --quick -m "not slow" $(QUICK)

wheels: .venv/dev-installed
	$(BIN)/python -m tools.wheels

# Many tests start the program, which would compile itself each time where Python is told not to
# save bytecode.
prepared: debian .venv/dev-installed $(CHIPWHISPERER)/installed
	$(BIN)/python -m compileall -q pymukummer targets

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m tools.installed_tree build/lint
	cd build/lint && ../../$(BIN)/mypy --config-file ../../pyproject.toml
	cd build/lint && ../../$(BIN)/lint-imports --no-cache --no-logo ../../.importlinter

# Rewrites every generated file. `make generate-library`, and so on, rewrite one group.
# In this order, because the later groups measure what the earlier ones write.
GENERATED := library harness listings examples schedule certificates vectors comparison faults prices zephyr reference benchmarks

generate: $(GENERATED:%=generate-%)

generate-vectors:
	$(BIN)/pymukummer vectors generate --out vectors

generate-comparison:
	$(BIN)/pymukummer compare --plot docs/reference/compare.svg

generate-faults:
	$(BIN)/python -m tools.planted.matrix

generate-%:
	$(BIN)/python -m tools.generate $*

debian:
	sh .ci/install-debian-packages

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/demo-installed: $(INSTALLED) | $(BIN)/python
	$(BIN)/pip install -q -e '.[m0]'
	touch $@

.venv/dev-installed: $(INSTALLED) | $(BIN)/python
	PYMUKUMMER_BACKEND=native $(BIN)/pip install -q -e '.[dev]'
	touch $@

$(LOWEST)/installed: $(INSTALLED)
	$(PYTHON) -m venv $(LOWEST)
	$(LOWEST)/bin/python tools/lowest_versions.py > $(LOWEST)/constraints.txt
	PYMUKUMMER_BACKEND=native $(LOWEST)/bin/pip install -q -c $(LOWEST)/constraints.txt \
		-e '.[m0,fpga,bench,prove,leakage,test]'
	touch $@

# An outside client of our protocol. It pins a numpy that Python 3.13 cannot have, and that its
# serial code does not need, so it lives apart and gets its dependencies unpinned.
$(CHIPWHISPERER)/installed:
	$(PYTHON) -m venv $(CHIPWHISPERER)
	$(CHIPWHISPERER)/bin/pip install -q configobj ECpy libusb1 numpy pyserial tqdm
	$(CHIPWHISPERER)/bin/pip install -q --no-deps chipwhisperer==6.0.0
	touch $@
