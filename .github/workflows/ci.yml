name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Ubuntu 24.04 keeps bubblewrap from making namespaces, and the tests need both sandboxes.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$HOME/go/bin" >> "$GITHUB_PATH"
      - run: rustup target add aarch64-apple-darwin
      - run: .ci/run

  builds:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, rust: "1.91" }
          - { system: macos-15, rust: stable }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      RUSTUP_TOOLCHAIN: ${{ matrix.rust }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo run --locked -- --spec magic --reference
