id: lint
revision: 1
summary: Check formatting, lint rules and import rules with Biome
use_when: [before a commit]
tags: [check]
execution:
  kind: cli
  executable_ref: npm
  argv_template: [run, --silent, lint]
  trusted_for_run: true
  timeout_sec: 120
  preflight:
    - { id: biome, kind: file, ref: node_modules/.bin/biome, requirement: required }
inputs:
  - "{.github,apps,catalog,packages,profiles,scripts,test}/**/*.{ts,tsx,css,svg,mjs,json,yaml,yml}"
  - "*.{ts,json,yaml}"
  - .gitignore
  - "!**/node_modules/**"
