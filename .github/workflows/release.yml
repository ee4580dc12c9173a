name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the tools
        run: |
          rustup default stable && rustup update stable --no-self-update
          pip install cargo-zigbuild==0.24.1 ziglang==0.17.1 wheel
      - name: Build the packages, and attach them to a draft release
        uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --timeout 110m
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: target/packages/

  try:
    needs: build
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: packages
      - name: Install the wheel
        run: pipx install ctx-toolkit --pip-args "--no-index --find-links packages" && ctx --version
      - name: Recover the sample session
        if: runner.os != 'Windows'
        run: |
          CTX=$(command -v ctx) docs/sample/demo.sh | grep 'Last request: interrupted'

  publish:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: packages
      - name: Set the wheels apart
        run: mkdir dist && mv packages/*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Publish to npm, the launcher last
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          for package in ./packages/ctx-toolkit-[a-z]*.tgz ./packages/ctx-toolkit-[0-9]*.tgz; do
            name=$(tar -xzOf "$package" package/package.json | jq -r .name)
            # An earlier attempt may have got this far.
            [ -n "$(npm view "$name@${GITHUB_REF_NAME#v}" version 2>/dev/null)" ] ||
              npm publish --provenance --access public "$package"
          done
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release edit "$GITHUB_REF_NAME" --draft=false --repo "$GITHUB_REPOSITORY"
