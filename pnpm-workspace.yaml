packages:
  - apps/*
  - packages/*

# Only Node 20 needs this build. On later ones scripts/install.mjs runs no script at all.
onlyBuiltDependencies:
  - better-sqlite3@12.11.1

ignoredBuiltDependencies:
  - esbuild
  - koffi

# The build only copies this package's WASM file, which needs none of its dependencies.
overrides:
  "@tree-sitter-grammars/tree-sitter-kotlin>npm-check-updates": "-"
