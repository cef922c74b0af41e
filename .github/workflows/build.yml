# This workflow has not been run yet. Nothing in Furrow has been tried on macOS or Windows.
name: Build
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - name: Check the pinned state hashes
        run: npx vitest run golden
      - name: Run every test
        if: runner.os == 'Linux'
        run: npm test && npm run test:install
      - run: npm run package
        env: { CSC_IDENTITY_AUTO_DISCOVERY: 'false' }
      - uses: actions/upload-artifact@v4
        with:
          name: furrow-${{ matrix.os }}
          path: dist/furrow*
