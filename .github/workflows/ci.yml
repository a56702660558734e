# The whole check, the sanitizers, and each way to install, without SST. The tests that need it say
# that they were skipped.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    # Formatters and linters differ between versions, so the distribution is fixed.
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .ci/run
      - run: .ci/sanitize

  install:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: >
          apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
          g++ clang make cmake ccache libssl-dev libgtest-dev zlib1g-dev liblzma-dev libzstd-dev
          python3-dev python3-venv pkg-config valgrind libpmemobj-dev
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0
      # In a container, the checkout belongs to another user, and pip clones it.
      - run: git config --global --add safe.directory '*'
      - run: .ci/install
