# A sweep and a hunt, each over four runners. Save it in .github/workflows of a project that `furrow init` made.
name: Furrow in shards
on: workflow_dispatch
permissions:
  contents: read

env:
  # Where your Furrow is: a git address, or a file from `npm pack`.
  FURROW_PACKAGE: ${{ vars.FURROW_PACKAGE }}
  # Each is split at its spaces, so write no quotes in them.
  SWEEP: sweep scenario.jsonc --vary link.delayMs=0..120:40 --seeds 20
  HUNT: hunt scenario.jsonc --vary link.delayMs=0..120 --vary link.loss=0..0.1

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      INDEX: ${{ matrix.shard }}
      COUNT: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - run: npm install --no-save "${FURROW_PACKAGE:?Set the repository variable FURROW_PACKAGE}"
      # Exit code 1 means that a run failed. That is a result, and the merge reports it.
      - run: |
          read -ra words <<< "$SWEEP"
          npx --no furrow "${words[@]}" --shard "$INDEX/$COUNT" --out "sweep-$INDEX.json" || test $? = 1
      - run: |
          read -ra words <<< "$HUNT"
          npx --no furrow "${words[@]}" --shard "$INDEX/$COUNT" --json > "hunt-$INDEX.json" || test $? = 1
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            sweep-*.json
            hunt-*.json

  merge:
    needs: shard
    # It runs even if a shard was lost, and names that shard.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - run: npm install --no-save "${FURROW_PACKAGE:?Set the repository variable FURROW_PACKAGE}"
      - uses: actions/download-artifact@v4
        with: { pattern: shard-*, path: shards, merge-multiple: true }
      - run: |
          read -ra words <<< "$SWEEP"
          npx --no furrow "${words[@]}" --merge shards/sweep-*.json
      - run: |
          read -ra words <<< "$HUNT"
          npx --no furrow "${words[@]}" --merge shards/hunt-*.json
        if: ${{ !cancelled() }}
