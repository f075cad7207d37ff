PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal
RESOLVE := $(BIN)/uv pip compile pyproject.toml --quiet --no-header --no-annotate --python $(BIN)/python
SYSTEMS := x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin x86_64-manylinux_2_28
FAULT_TESTS := tests/faults tests/fuzz
# These folders have targets of their own.
OTHER_FOLDERS := $(addprefix --ignore=,$(FAULT_TESTS) tests/browser tests/peers tests/extras)

PEER_deeptutor := deeptutor==1.6.15
PEER_anki := anki==26.9.3
PEER_claude := @anthropic-ai/claude-code@2.1
PEER_axe := axe-core@4.14.1

# Passed through the environment, so that any file name stays one argument.
export YAT_BOOK := $(value BOOK)

.PHONY: run web test test-slow test-faults soak test-browser test-peers test-extras peers evals lint bench bench-lesson-cost constraints check-wheels

run: .venv/.run
	@$(BIN)/yat start $${YAT_BOOK:+"$$YAT_BOOK"}

web: .venv/.run
	@$(BIN)/yat web

test: .venv/.dev
	$(PYTEST) $(OTHER_FOLDERS) -m "not slow"

test-slow: .venv/.dev
	$(PYTEST) $(OTHER_FOLDERS) -m slow

test-faults: .venv/.dev
	$(PYTEST) $(FAULT_TESTS)

# The same faults and fuzzers, for longer. YAT_SEED picks other faults.
soak: .venv/.dev
	YAT_SOAK=1 $(PYTEST) $(FAULT_TESTS)

# `yat web` in a real headless Chromium and Firefox, from the PATH or from CHROMIUM and FIREFOX. axe-core needs npm.
test-browser: .venv/.dev .peers/axe/.done
	$(PYTEST) tests/browser

# Against the real DeepTutor, Claude Code and Anki, each installed apart from yat. It needs npm, and 2 GB.
test-peers: .venv/.dev peers
	$(PYTEST) --dist loadfile tests/peers

# The real OCR and speech engines. They are installed beside .venv, so that the other tests run without them.
# It needs espeak-ng, and downloads a speech model of 150 MB.
test-extras: .venv/.dev .peers/extras/.done
	PYTHONPATH=.peers/extras/packages $(BIN)/python -m pytest tests/extras

peers: .peers/deeptutor/.done .peers/anki/.done .peers/claude/.done

# The regression check, with no model and none of your own cases or harness. `yat evals run` uses those.
evals: .venv/.dev
	YAT_PROVIDER=none $(BIN)/yat --home .venv/evals-home evals run $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

bench: bench-pipeline bench-ingest bench-opener bench-library bench-history bench-web bench-vault

# What a lesson would cost with Claude. It needs BOOK, and no API key.
bench-lesson-cost: .venv/.dev
	@$(BIN)/python evals/benchmarks/lesson_cost.py $${YAT_BOOK:+"$$YAT_BOOK"}

bench-%: .venv/.dev
	@$(BIN)/python evals/benchmarks/$*.py $${YAT_BOOK:+"$$YAT_BOOK"}

# Pins the newest versions that pyproject.toml allows, for every system at once.
constraints: | .venv/pyvenv.cfg
	$(PIP) install --quiet uv
	$(RESOLVE) --extra dev --universal --python-version 3.11 --fork-strategy fewest --upgrade --output-file constraints.txt
	$(MAKE) check-wheels

# Each system must be able to install the pins without a compiler.
check-wheels: .venv/.dev
	@for system in $(SYSTEMS); do for python in 3.11 3.12 3.13 3.14; do \
		$(RESOLVE) --constraints constraints.txt --only-binary :all: --python-platform $$system --python-version $$python \
			> /dev/null || { echo "The pins lack a wheel for Python $$python on $$system." >&2; exit 1; }; \
	done; echo "$$system: wheels for Python 3.11 to 3.14"; done

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14) and "yat needs Python 3.11 to 3.14. Try: make PYTHON=python3.11")'
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.run: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing yat into .venv. This takes a few minutes, once." >&2
	@$(PIP) install --constraint constraints.txt --editable . > .venv/install.log 2>&1 || { tail -n 20 .venv/install.log >&2; exit 1; }
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing yat and its test tools into .venv." >&2
	@$(PIP) install --constraint constraints.txt --editable '.[dev]' > .venv/install.log 2>&1 || { tail -n 20 .venv/install.log >&2; exit 1; }
	@touch .venv/.run $@

.peers/claude/.done .peers/axe/.done: .peers/%/.done:
	npm install --silent --no-audit --no-fund --prefix $(@D) $(PEER_$*)
	@touch $@

.peers/extras/.done: pyproject.toml constraints.txt tests/extras/whisper_model.py | .venv/.dev
	rm -rf $(@D)
	$(BIN)/python -c 'import tomllib; extras = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]; print(*extras["ocr"], *extras["speech"], "safetensors", sep="\n")' \
		| $(PIP) install --quiet --no-compile --constraint constraints.txt --target $(@D)/packages --requirement /dev/stdin
	PYTHONPATH=$(@D)/packages HF_HOME=$(@D)/hub HF_HUB_DISABLE_TELEMETRY=1 $(BIN)/python tests/extras/whisper_model.py $(@D)/whisper-tiny
	@touch $@

# The tests import a small part of these, so compiling all of it would be wasted.
.peers/%/.done:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip --disable-pip-version-check install --quiet --no-compile $(PEER_$*)
	@touch $@
