id: typecheck
revision: 1
summary: Check the types of the source, scripts and benchmarks
use_when: [before a commit]
tags: [check]
execution:
  kind: cli
  executable_ref: npm
  argv_template: [run, --silent, typecheck]
  trusted_for_run: true
  preflight:
    - { id: tsc, kind: file, ref: node_modules/.bin/tsc, requirement: required }
inputs:
  - "{apps,packages,scripts,test}/**/*.{ts,tsx,mjs,json}"
  - "*.{ts,json}"
  - pnpm-lock.yaml
  - "!**/*.test.ts"
  - "!**/node_modules/**"
