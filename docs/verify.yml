name: Verify problems
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/bin/grade
            ~/.cache/grade
          key: grade-${{ github.sha }}
          restore-keys: grade-
      - name: Install grade
        env:
          GRADE_REPOSITORY: ${{ vars.GRADE_REPOSITORY }}
        run: command -v grade || cargo install --locked --git "$GRADE_REPOSITORY" grade
      - run: grade verify --junit verify.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: verify
          path: verify.xml
