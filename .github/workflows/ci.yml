name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    env:
      TOOLCHAIN: "1.95"
      # A fresh checkout gains nothing from it, and it would swell the cache.
      CARGO_INCREMENTAL: "0"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$TOOLCHAIN" --profile minimal && rustup default "$TOOLCHAIN"
      # Not all of target/: its virtual environments break when the runner's Python changes.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/pip
            target/debug
            target/aarch64-*
            target/install/debug
            fuzz/target
          key: ${{ runner.os }}-${{ env.TOOLCHAIN }}-${{ hashFiles('Cargo.*', 'fuzz/Cargo.*', '.ci/*') }}
      - run: bash .ci/run
        env:
          WITHOUT_SHARED: "1"
