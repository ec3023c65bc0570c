PYTHON ?= python3
BIN := .venv/bin
# --inexact leaves uv itself, and anything else of yours, in the environment.
SYNC := $(BIN)/uv sync --quiet --locked --inexact --python $(BIN)/python
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile
# uv installs no bytecode, and without any, every start takes seconds longer.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo ui test test-full lint docs bench levels playthroughs lab publish

install: .venv/.runtime
	$(SYNC) --no-dev --compile-bytecode

demo: .venv/.runtime
	$(BIN)/lichsim run --players 3 --difficulty all --games 7500 --out results/lineups

ui: .venv/.runtime
	$(BIN)/lichsim ui

test: .venv/.development
	$(PYTEST) -m "not slow"

test-full: .venv/.development
	$(PYTEST)

lint: .venv/.development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/python tools/api_reference.py --check
	$(BIN)/python tools/effects_reference.py --check
	$(BIN)/python tools/check_links.py

docs: .venv/.development
	$(BIN)/python tools/api_reference.py
	$(BIN)/python tools/effects_reference.py

bench: .venv/.development
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/against_commit.py 40dbbec commands policies
	$(BIN)/python benchmarks/compiler.py
	$(BIN)/python benchmarks/stepping.py
	$(BIN)/python benchmarks/environments.py
	$(BIN)/python benchmarks/advice.py
	$(BIN)/python benchmarks/reviews.py
	$(BIN)/python benchmarks/browser_app.py
	$(BIN)/python benchmarks/runs.py
	$(BIN)/python benchmarks/ladder.py
	$(BIN)/python benchmarks/planning.py
	$(BIN)/python benchmarks/skill.py
	$(BIN)/python benchmarks/calibration.py
	$(BIN)/python benchmarks/pandemic.py
	$(BIN)/python benchmarks/wow_tcg.py
	$(BIN)/python benchmarks/cards_against_blanks.py
	$(BIN)/python benchmarks/wow_adventure.py
	$(BIN)/python benchmarks/abilities.py
	$(BIN)/python benchmarks/pairing.py
	$(BIN)/python benchmarks/claims.py
	$(BIN)/python benchmarks/tuning.py
	$(BIN)/python benchmarks/balancing.py
	$(BIN)/python benchmarks/streaming.py

levels: .venv/.development
	$(BIN)/python tools/fit_skill_levels.py

playthroughs: .venv/.development
	$(BIN)/python -m tests.contract.playthroughs

lab: .venv/.runtime
	$(SYNC) --no-dev --extra notebooks
	$(BIN)/jupyter lab notebooks

publish: .venv/.development
	$(BIN)/lichsim run experiments/all-lineups.toml > /dev/null
	$(BIN)/python experiments/publish.py results/all-lineups results/published
	$(BIN)/python experiments/publish_assumptions.py results/assumptions results/published/assumptions
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter execute --inplace notebooks/*.ipynb

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lichsim needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"

.venv/.runtime: pyproject.toml uv.lock | $(BIN)/uv
	$(SYNC) --no-dev
	@touch $@

.venv/.development: pyproject.toml uv.lock | $(BIN)/uv
	$(SYNC)
	@touch $@
