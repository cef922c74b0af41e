# Fails when the controller leaves the row, on any of 20 seeds of the radio.
name: Furrow
on: [push, pull_request]
permissions:
  contents: read

jobs:
  rows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      # Set the repository variable FURROW_PACKAGE to where your Furrow is: a git address, or a file from `npm pack`.
      - run: npm install --no-save "${FURROW_PACKAGE:?Set the repository variable FURROW_PACKAGE}"
        env:
          FURROW_PACKAGE: ${{ vars.FURROW_PACKAGE }}
      - run: npx --no furrow sweep scenario.jsonc --seeds 20 --junit results.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: results, path: results.xml }
