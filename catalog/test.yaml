id: test
revision: 1
summary: Build, then run `npm test`, or those of its tests whose file name has the filter
use_when: [after a change to behaviour]
tags: [check]
execution:
  kind: cli
  executable_ref: npm
  argv_template:
    [
      test,
      --silent,
      --,
      --reporter=dot,
      --reporter=junit,
      --outputFile=reports/junit.xml,
      "{filter}",
    ]
  trusted_for_run: true
  timeout_sec: 1800
  # The first run installs, and compiles SQLite.
  env: [npm_config_registry, npm_config_nodedir]
arguments:
  filter:
    type: string
    pattern: '[\w./-]+'
    default: .test.
    description: Part of a test file's path
inputs:
  - apps/**
  - packages/**
  - profiles/**
  - scripts/**
  - test/**
  - "{catalog,docker,docs,skills}/**"
  - "*.{ts,json,yaml,md}"
  - "!**/node_modules/**"
outputs: [reports/junit.xml]
