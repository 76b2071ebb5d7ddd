PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --only-binary :all:
EXTRAS := sage arm experiments rtl notebooks dev
# Stamps: the core is installed; each extra was tried; every extra is installed.
CORE := .venv/.core
TRIED := .venv/.tried
INSTALLED := .venv/.installed
C_SOURCES = $(shell find c_bridge sage tests benchmarks -name '*.[ch]') src/mayolab/hardware/harness.cpp

.PHONY: run test test-all lint format reproduce clean

run: $(TRIED)
	@$(BIN)/mayolab estimate MAYO1 MAYO2 MAYO3 MAYO5

test: lint
	$(BIN)/pytest -q --doctest-modules --pyargs mayolab
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal

# Adds every digest on every back end, and the whole matrix of compilers and sanitizers.
test-all: test
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@$(BIN)/clang-format --dry-run --Werror $(C_SOURCES)

format: $(INSTALLED)
	$(BIN)/ruff format .
	@$(BIN)/clang-format -i $(C_SOURCES)

reproduce: $(TRIED)
	$(BIN)/mayolab reproduce -o results

clean:
	rm -rf .venv build dist results src/*.egg-info

# Installs $(1) at the pinned versions or, if this Python has no wheels for them, at others.
install = { $(PIP) -c constraints.txt -e $(1) 2>/dev/null || \
    { echo "  The pinned versions do not install here; trying others." >&2; $(PIP) -e $(1) $(2); }; }

$(CORE): pyproject.toml constraints.txt
	@echo "Installing mayolab's core into .venv, for $$($(PYTHON) --version)." >&2
	@$(PYTHON) -m venv .venv
	@$(call install,.)
	@touch $@

# An extra may have no wheel for this Python, and estimating needs none of them.
$(TRIED): $(CORE)
	@for extra in $(EXTRAS); do \
	    echo "Installing the $$extra extra." >&2; \
	    $(call install,".[$$extra]",2>.venv/$$extra.log) || \
	        echo "  Going on without the $$extra extra; .venv/$$extra.log has pip's reason." >&2; \
	done
	@touch $@

$(INSTALLED): $(CORE)
	@echo "Installing every extra, as the tests need them all: $(EXTRAS)." >&2
	@$(call install,'.[all]')
	@touch $(TRIED) $@
