# make            set up .venv, build the model, and leave the command at .venv/bin/secnvm
# make demo       Thoth against its baseline, with pictures in demo/
# make test       the C++, Python and SST tests
# make test-long  the slow tests: packaging, experiments/, the manual, and whole campaigns
# make lint       the formatters' checks, ruff, mypy and clang-tidy
# make format     rewrite the sources in the project's style
# make reference  refresh docs/reference.md
# make clean      remove all that the others made
#
# Variables: PYTHON, CXX, JOBS, and CMAKE_ARGS (such as -DSECNVM_WERROR=ON).

PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

# With ccache on the PATH, clones and branches share what they have compiled.
ifneq ($(shell command -v ccache),)
export CMAKE_CXX_COMPILER_LAUNCHER ?= ccache
export CCACHE_BASEDIR ?= $(CURDIR)
endif

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
CXX_FILES = $(shell find cmake elements examples experiments include recorder tests \
	-name '*.cc' -o -name '*.[ch]')

# Configuring takes a second, so it is done every time. That is how a new SST is noticed:
# one on the PATH takes the place of the one that CMake remembers.
FORGET_SST := $(if $(shell command -v sst-config),-USST_CONFIG -U'SST_*_DIR')
CONFIGURE = cmake -S . -G Ninja -DSKBUILD=ON -DCMAKE_MAKE_PROGRAM="$(CURDIR)/$(BIN)/ninja" \
	-DPython_EXECUTABLE="$(CURDIR)/$(BIN)/python" $(FORGET_SST) $(CMAKE_ARGS) >/dev/null

# Only the tests need GoogleTest. Once built, they stay configured, and keep their objects.
CXX_TESTS := build/tests/cpp/secnvm_tests
WITH_TESTS := $(if $(filter test test-long,$(MAKECMDGOALS))$(wildcard $(CXX_TESTS)),ON,OFF)

# The demo does without the recorder and the parts for memHierarchy and Ariel, unless they are built.
HAS_STOCK := $(shell grep -s SECNVM_STOCK_ELEMENTS:BOOL=ON build/CMakeCache.txt)
WITH_STOCK := $(if $(filter-out demo,$(or $(MAKECMDGOALS),build))$(HAS_STOCK),ON,OFF)

# $(call need,A COMMAND THAT FAILS WITHOUT IT,WHAT IT IS,DEBIAN'S PACKAGE,FEDORA'S PACKAGE)
need = $(1) >/dev/null 2>&1 || { \
	echo "secnvm needs $(2). Install $(3) (Debian, Ubuntu) or $(4) (Fedora)." >&2; exit 1; }
PYTHON_IS_RECENT = $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))'

.PHONY: build demo test test-long test-programs lint format reference clean tools
.NOTPARALLEL:

# One build tree, and one compiled model, serve the Python module, the SST element and the tests.
build: .venv/package.stamp | tools
	@$(CONFIGURE) -B build -DSECNVM_TESTS=$(WITH_TESTS) -DSECNVM_STOCK_ELEMENTS=$(WITH_STOCK) \
		-DSECNVM_RECORDER=$(WITH_STOCK)
	@test -e build/secnvm_model.so || echo "Compiling secnvm. The first time takes a few minutes."
	@cmake/compile.sh build --parallel $(JOBS) --target secnvm_package
	@rm -rf python/secnvm/include
	@cmake --install build --prefix "$(CURDIR)/python" >/dev/null
	@$(BIN)/python -m compileall -q python/secnvm

demo: build
	$(BIN)/secnvm compare --scheme anubis --scheme thoth --workload btree --plots demo
	@echo
	@$(BIN)/python experiments/both_engines.py

test: test-programs
	@JOBS=$(JOBS) tests/run

test-long: test-programs
	@JOBS=$(JOBS) tests/run long

test-programs: build .venv/test.stamp
	@cmake/compile.sh build --parallel $(JOBS) --target secnvm_tests

# clang-tidy has a tree of its own, with every part and the tests configured.
lint: .venv/package.stamp .venv/lint.stamp
	@$(call need,command -v clang-format,clang-format,clang-format,clang-tools-extra)
	@$(call need,command -v run-clang-tidy,clang-tidy,clang-tidy,clang-tools-extra)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@clang-format --dry-run --Werror $(CXX_FILES)
	@$(CONFIGURE) -B build/lint -DSECNVM_GCC_TUNING=OFF -DSECNVM_UNITY_BY_LAYER=ON
	run-clang-tidy -quiet -j $(JOBS) -p build/lint '\.(c|cc|cxx)$$'

format: .venv/lint.stamp
	@$(call need,command -v clang-format,clang-format,clang-format,clang-tools-extra)
	$(BIN)/ruff check --quiet --select I --fix
	$(BIN)/ruff format
	@clang-format -i $(CXX_FILES)

reference: build
	$(BIN)/secnvm reference > docs/reference.md

clean:
	rm -rf build demo .venv python/secnvm/*.so $(addprefix python/secnvm/,catalog.json cmake include libexec)

tools:
	@$(call need,$(CXX) --version,a C++17 compiler,g++,gcc-c++)
	@$(call need,cmake --version,CMake 3.20 or later,cmake,cmake)

.venv/pip.stamp: | tools
	@$(call need,$(PYTHON_IS_RECENT),Python 3.10 or later,python3,python3)
	@$(call need,$(PYTHON) -c 'import ensurepip',Python's venv module,python3-venv,python3-libs)
	$(PYTHON) -m venv .venv
	$(PIP) 'pip>=25.1'
	@touch $@

.venv/build.stamp .venv/test.stamp .venv/lint.stamp: .venv/%.stamp: pyproject.toml .venv/pip.stamp
	$(PIP) --group $*
	@touch $@

# The package runs from python/, where `build` puts its native parts, so pip compiles nothing.
.venv/package.stamp: .venv/build.stamp CMakeLists.txt
	$(PIP) --no-build-isolation -C wheel.cmake=false -C editable.mode=inplace --editable .
	@touch $@
