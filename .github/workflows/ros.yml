# This workflow has not been run yet. Its tests have, on both releases built from source: see docs/ros.md.
name: ROS 2
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        release: [humble, jazzy]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: ros:${{ matrix.release }}-ros-base
      # The tests make a network namespace that has only loopback.
      options: --cap-add SYS_ADMIN --cap-add NET_ADMIN
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24, cache: npm }
      - run: apt-get update && apt-get install -y iproute2 ros-${{ matrix.release }}-ds-dbw-msgs
      - run: source /opt/ros/${{ matrix.release }}/setup.bash && npm run test:ros
        shell: bash
