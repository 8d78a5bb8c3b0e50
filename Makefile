# Each target makes the virtual environment that it needs, from the pinned versions.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test quick lint bench balance learning replies players starting-network weights notebooks playthroughs schemas pins

demo: .venv/.run
	$(BIN)/ogresim compare forlorn-hope forlorn-hope:reload-packs --games 20000 \
		--out results/demo --overwrite
	@echo "The chart is results/demo/levels.png"

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
		--no-loadscope-reorder

# tests/conftest.py lists them.
quick: .venv/.dev
	$(BIN)/python -m pytest --quick --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The whole takes about 40 minutes. For some parts: make bench PARTS="speeds start-up"
bench: .venv/.dev
	$(BIN)/python -m tools.bench $(PARTS)

# After a change of rules, players or scenarios: measures every bundled case again.
balance: .venv/.run
	$(BIN)/python -m tools.balance_page docs/findings/balance.md

# After a change to `learner`: measures what practice gains. It takes under an hour.
learning: .venv/.run
	$(BIN)/python -m tools.learning_table

# After `make players`: trains a fresh reply to each side of each scenario, and prints its gain.
replies: .venv/.run
	$(BIN)/python -m tools.replies

# After a change of rules, players or scenarios: practises every bundled case. It states its cost.
players: .venv/.run
	$(BIN)/python -m tools.shipped_players

# After a change to `learner`'s inputs or choices: trains the network that practices start from, and
# tries it on other kinds of scenario. It takes about 40 minutes, and resumes if it is stopped.
starting-network: .venv/.run
	$(BIN)/python -m tools.starting_network train
	$(BIN)/python -m tools.starting_network trial

# After a change to how `tactical` plays: refits its weights, in 16 million games. It takes hours.
weights: .venv/.run
	$(BIN)/python -m tools.weights
	$(BIN)/python -m tools.weights.dirtside

# Runs the notebooks at full size, and saves their output.
notebooks: .venv/.dev
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter execute --inplace notebooks/*.ipynb

# After a change of rules or players: records the games again. Read the diff.
playthroughs: .venv/.dev
	RECORD_PLAYTHROUGHS=1 $(BIN)/python -m pytest tests/test_playthroughs.py

# After a change to the keys of a file: writes the JSON Schemas and the manual's list of keys again.
schemas: .venv/.run
	for kind in scenario dirtside map study; do $(BIN)/ogresim schema $$kind > schemas/$$kind.json; done
	$(BIN)/python -m tools.keys_page docs/reference/keys.md

# Needs uv. The pins hold for every platform and for Python 3.11 and later.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev pyproject.toml --output-file constraints.txt

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ogresim needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --constraint constraints.txt --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --constraint constraints.txt --editable '.[dev]'
	touch $@
