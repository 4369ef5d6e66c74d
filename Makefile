PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/ready

.PHONY: demo test lint bench charts

demo: $(READY)
	$(BIN)/oddsmith fight Pikachu vs Spearow

test: $(READY) .venv-rivals/d20
	$(BIN)/python -m oddsmith.api.precompile
	$(BIN)/pytest -n auto --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY) .venv-rivals/paynt .venv-rivals/d20
	$(BIN)/python benchmarks/dice.py
	$(BIN)/python benchmarks/fights.py
	$(BIN)/python benchmarks/release.py
	$(BIN)/python benchmarks/reach.py
	$(BIN)/python benchmarks/abilities.py
	$(BIN)/python benchmarks/targeting.py
	$(BIN)/python benchmarks/levels.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/pdfs.py
	$(BIN)/python benchmarks/prep.py
	$(BIN)/python benchmarks/tuning.py
	$(BIN)/python benchmarks/sweeps.py

charts: $(READY)
	$(BIN)/python scripts/make_charts.py

# d20 would install an old lark over ours, and paynt is GPL, so rivals get their own environment.
.venv-rivals/%:
	$(PYTHON) -m venv .venv-rivals
	.venv-rivals/bin/pip install --quiet --disable-pip-version-check $*
	touch $@

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
