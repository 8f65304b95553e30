# The release in .python-version, or else a newer one. From / that file does not bind a version manager.
WHERE := -c 'import sys; print(sys.executable)' 2>/dev/null
PYTHON ?= $(shell python$$(cat .python-version) $(WHERE) || { cd / && python3.15 $(WHERE); } || echo python3)
VENV ?= .venv
BIN := $(VENV)/bin
UV := UV_PYTHON=$(BIN)/python $(BIN)/python -m uv
LOCK := requirements-dev.txt
NATIVE := CMakeLists.txt $(shell find cmake csrc bindings/python -type f)
# An editable install lists the modules, and a folder's date changes when one is added or moved.
PACKAGES := $(shell find surgsdk $(wildcard training) -type d ! -name __pycache__)
C_FILES = $(shell git ls-files '*.c' '*.cpp' '*.h')

.PHONY: demo quick test lint lock bench accuracy model unity peers web try

demo: $(VENV)/installed
	$(BIN)/surgsdk demo

quick: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto -m "not slow" $(TESTS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto $(TESTS)

# mypy reads the source as it is installed, with training inside surgsdk.
lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typing && mkdir -p build/typing && cp -Rp surgsdk build/typing && cp -Rp training build/typing/surgsdk
	cd build/typing && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	$(BIN)/python .ci/tidy.py
	$(BIN)/python bindings/pack_web.py --lint

# Pins what pyproject.toml has gained. `make lock UPGRADE=1` moves every pin to the latest release.
lock: $(VENV)/uv
	$(UV) pip compile pyproject.toml --all-extras --group dev --universal --python-version $$(cat .python-version) \
	  --no-annotate --custom-compile-command "make lock" --quiet --output-file $(LOCK) $(if $(UPGRADE),--upgrade)

bench: peers
	$(BIN)/python -m benchmarks $(SUITES)

accuracy: peers
	$(BIN)/python -m benchmarks.accuracy

# Writes the Unity package to dist/. Where the development tools are installed, their Zig adds macOS.
unity:
	PATH="$$PATH:$(abspath $(BIN))" $(PYTHON) bindings/pack_unity.py

# Writes the npm package to dist/.
web: $(VENV)/zig
	PATH="$$PATH:$(abspath $(BIN))" $(BIN)/python bindings/pack_web.py

try: web
	node build/web/package/try/serve.js

# Trains the bundled models again.
model: $(VENV)/installed-dev
	rm -rf build/simulated
	$(BIN)/surgsdk simulate build/simulated --participants 100 --cuts 20 --seed 2027
	$(BIN)/surgsdk train build/simulated/labels.csv --scale 0 10 --output surgsdk/models/cut.surgmodel \
	  --description "Straight 10 cm scalpel cuts. Trained on simulated data only: not for grading real trainees."
	rm -rf build/simulated
	$(BIN)/surgsdk simulate build/simulated --task incision --participants 100 --cuts 20 --seed 2027
	$(BIN)/surgsdk train build/simulated/labels.csv --scale 0 10 --output surgsdk/models/incision.surgmodel \
	  --description "Scalpel cuts along planned lines of 6-15 cm. Trained on simulated data only: not for grading real trainees."

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint $(LOCK) uv
	touch $@

$(VENV)/zig: $(LOCK) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint $(LOCK) ziglang
	touch $@

$(VENV)/build-tools: $(LOCK) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint $(LOCK) --group build
	touch $@

# The build folder is kept, so that an edit recompiles only what it touches.
$(VENV)/installed: $(VENV)/build-tools pyproject.toml $(NATIVE) $(PACKAGES)
	$(BIN)/python -m pip install --quiet --constraint $(LOCK) --no-build-isolation -C build-dir=$(VENV)/build --editable .
	touch $@

# Naming pyproject.toml too makes this fail where the lock contradicts it.
$(VENV)/installed-dev: $(LOCK) pyproject.toml | $(VENV)/installed $(VENV)/uv
	$(UV) pip install --quiet -r $(LOCK) -r pyproject.toml --all-extras --group dev
	touch $@

# The peers may replace locked libraries, which the next target then restores.
peers: $(VENV)/installed-dev
	rm $<
	$(UV) pip install --quiet --group bench
