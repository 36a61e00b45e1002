# Builds the wheels, the binaries and the playground for a tag, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: macos-15-intel, name: macos-x86_64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build and try the binaries
        env:
          NAME: chaincheck-${{ matrix.name }}
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --path . --root installed
          cargo +stable install --locked --path audit --root installed
          installed/bin/chaincheck --quiet specs/*.chain --certificates certificates
          installed/bin/chaincheck-audit certificates/two_state.cert.json
          mkdir out "$NAME"
          cp -R installed/bin/* LICENSE README.md docs specs "$NAME"
          tar -czf "out/$NAME.tar.gz" "$NAME"
          cargo +stable clean
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --manifest-path python/Cargo.toml --out wheels
          manylinux: auto
          rust-toolchain: stable
      - name: Try the wheel
        run: |
          python -m pip install --no-index wheels/*.whl
          chaincheck --quiet specs/two_state.chain
          cp wheels/*.whl out
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: out

  playground:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: |
          rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown
          RUSTUP_TOOLCHAIN=stable web/build
          tar -czf chaincheck-playground.tar.gz -C web/dist .
      - uses: actions/upload-artifact@v4
        with:
          name: playground
          path: chaincheck-playground.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: [native, playground]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: out
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" out/* --draft --title "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
