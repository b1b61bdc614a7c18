# A tag such as v0.1.0 makes a draft release with a binary for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Built in Ubuntu 22.04, so that they run on Gradescope's image and anything newer.
          - { name: x86_64-linux, system: ubuntu-24.04, image: "ubuntu:22.04" }
          - { name: aarch64-linux, system: ubuntu-24.04-arm, image: "ubuntu:22.04" }
          - { name: x86_64-macos, system: macos-15-intel, image: "" }
          - { name: aarch64-macos, system: macos-15, image: "" }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.image }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      PACKAGE: grade-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - name: Install Rust and a C compiler
        if: matrix.image != ''
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates curl gcc git libc6-dev
          curl --proto '=https' --tlsv1.2 --silent --show-error --fail https://sh.rustup.rs |
            sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build and try it
        run: |
          cargo install --locked --path . --root "$PACKAGE" --no-track
          test "$("$PACKAGE/bin/grade" --version)" = "grade ${GITHUB_REF_NAME#v}"
          "$PACKAGE/bin/grade" --spec magic --reference
      - name: Pack
        run: |
          cp README.md LICENSE-APACHE LICENSE-MIT "$PACKAGE"
          mkdir -p "$PACKAGE/share/man/man1"
          "$PACKAGE/bin/grade" man > "$PACKAGE/share/man/man1/grade.1"
          tar czf "$PACKAGE.tar.gz" "$PACKAGE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: grade-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum grade-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes grade-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
