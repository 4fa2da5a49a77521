name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
        with:
          # The package check installs from this clone's Git URL.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: sudo apt-get install --yes bubblewrap tmux
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: CHROMIUM=/usr/bin/google-chrome bash .ci/run
