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
          - { runner: ubuntu-24.04, platform: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64 }
          - { runner: macos-14, platform: macos-arm64 }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - name: Build the wheel and the archive
        run: |
          python3 -m venv "$RUNNER_TEMP/tools"
          "$RUNNER_TEMP/tools/bin/pip" install 'maturin[zig]'
          PATH=$RUNNER_TEMP/tools/bin:$PATH .ci/release "$PLATFORM" dist
      - name: Judge a submission with the archive's program
        run: |
          tar -xzf "dist/grade-$PLATFORM.tar.gz" -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/grade-$PLATFORM/bin/grade" submissions/ara-quill --problem snakes
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/*
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz *.whl > SHA256SUMS
          echo "$GITHUB_SHA" > COMMIT
          gh release create "$GITHUB_REF_NAME" --generate-notes ./*.tar.gz ./*.whl SHA256SUMS COMMIT
