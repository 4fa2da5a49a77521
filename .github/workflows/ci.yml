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
    timeout-minutes: 75
    strategy:
      fail-fast: false
      matrix:
        node: [20, 26]
    steps:
      - uses: actions/checkout@v4
        with:
          # The package check installs from this clone's Git URL.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      # The package check fetches the other Nodes with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get install --yes bubblewrap tmux
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
          REQUIRE_ALL_LANES: "1"

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm test
      - run: npm run test:package -- 24

  model:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm run test:model
