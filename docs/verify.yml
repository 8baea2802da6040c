name: Verify problems
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/grade@v0.3.0
        with:
          # A pull request checks only the problems that it touches. A push checks them all.
          changed: ${{ github.event.pull_request.base.sha }}
