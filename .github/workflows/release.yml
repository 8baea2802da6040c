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
          - { runner: ubuntu-22.04, name: grade-linux-x86_64 }
          - { runner: ubuntu-22.04-arm, name: grade-linux-arm64 }
          - { runner: macos-14, name: grade-macos-arm64 }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - name: Build the wheel, and take the program from it
        run: |
          pipx run maturin build --release --locked --out wheels
          pipx install wheels/*.whl
          mkdir -p "$NAME/bin"
          cp -L "$(pipx environment --value PIPX_BIN_DIR)/grade" "$NAME/bin/grade"
      - name: Judge a submission with it
        run: '"$NAME/bin/grade" submissions/ara-quill --problem snakes'
      - name: Pack it with its manual and completions
        run: |
          "$NAME/bin/grade" man --out "$NAME/share/man/man1"
          mkdir "$NAME/completions"
          for shell in bash zsh fish; do
            "$NAME/bin/grade" completions "$shell" > "$NAME/completions/grade.$shell"
          done
          cp LICENSE README.md "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
          mv wheels/*.whl .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: |
            ${{ matrix.name }}.tar.gz
            *.whl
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
          sha256sum ./*.tar.gz ./*.whl > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes ./*.tar.gz ./*.whl SHA256SUMS
