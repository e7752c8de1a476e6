name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # One abi3 wheel serves every Python from 3.10 on.
  wheel:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: 1.95.0
          manylinux: auto
          args: --release --locked --out dist
      - name: Install the wheel, and hold it to the released games
        shell: bash
        run: |
          pip install dist/*.whl pandas pytest
          arena2048 run champion:level=1 --games 2
          pytest python/tests/test_released.py python/tests/test_environments.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.system }}
          path: dist
