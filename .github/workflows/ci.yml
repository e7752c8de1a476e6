name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        part: [lints, rust, page, python kernels]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup default 1.95.0 && rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.part }}
      - run: .ci/run ${{ matrix.part }}

  oldest-rust-and-other-systems:
    strategy:
      matrix:
        system: [ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: cargo check --locked
      - run: cargo test --locked --package arena2048-kernels
