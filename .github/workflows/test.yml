name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - name: Run the formatter, the linter and the tests
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Run the tests
        if: runner.os != 'Linux'
        run: cargo test --workspace --locked --no-fail-fast

  dependencies:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check licences, advisories and sources
        uses: EmbarkStudios/cargo-deny-action@v2
        with:
          rust-version: "1.95"
