/** What a file among the tests is, by its path alone. */
import { posix } from 'node:path';
import { isTestPath } from '@repohub/core';

const CODE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|java|kt|swift|dart|cs|c|cc|cpp|cxx|h|hpp|bats)$|(?:[-_]test|\btest_\w+)\.sh$/;
const OTHER_CODE =
  /\.(?:(?:ba|z|k)?sh|bats|fish|ps1|kts|scala|groovy|exs?|erl|lua|pl|pm|t|r|jl|zig|hs|ml|fs|clj|m|mm|vue|svelte|feature|robot)$/i;
const SAMPLE_FOLDER = /(?:^|\/)(?:test[-_]?data|_*fixtures?_*|_*snapshots?_*|goldens?)\//i;
const EXPECTATION =
  /\.(?:snap|ambr|snapshot)$|\.(?:golden|approved|verified)(?:\.\w+)?$|(?:^|\/)(?:__\w*snapshots__|tap-snapshots)\/|-snapshots\//;
const EXPECTATION_AMONG_TESTS =
  /\.(?:out|stdout|stderr|exp|want)$|(?:^|[/_.-])(?:expected|goldens?|snapshots?)[/_.-]|\.expected$/i;
/** A snapshot that waits for review is compared with nothing. */
const PENDING = /\.(?:snap\.new|pending-snap)$|\.received\.\w+$/;
const PROSE_NAME =
  /^(?:readme|changelog|changes|contributing|licen[sc]e|copying|notice|notes|todo|authors|testing|agents|claude)(?:\.(?:md|mdx|rst|txt|adoc))?$/i;
const PROSE_ENDING = /\.(?:md|mdx|rst|adoc)$/i;
const HOUSEKEEPING =
  /^(?:\.(?:git\w+|\w*ignore|editorconfig|(?:eslint|prettier)rc.*|DS_Store)|[tj]sconfig.*\.json|(?:biome|package-lock)\.jsonc?|\.?ruff\.toml|.*\.lock|pnpm-lock\.yaml|go\.sum|.*requirements.*\.(?:txt|in)|Gemfile|Dockerfile.*|(?:docker-)?compose.*\.ya?ml|CODEOWNERS|.*\.(?:pyc|log))$/;
const NOT_TESTS = /^(?:\.github|\.circleci|\.gitlab|docs?|catalog)\//;

/** In a language whose syntax the hub may be able to read. */
export function isCode(path: string): boolean {
  return CODE.test(path);
}

export function hasComments(path: string): boolean {
  return CODE.test(path) || OTHER_CODE.test(path) || /\.(?:ya?ml|toml|ini|cfg)$/.test(path);
}

export function isProgram(path: string): boolean {
  return CODE.test(path) || OTHER_CODE.test(path);
}

/** What tests read, even where it looks like a project with a configuration of its own. */
export function isSample(path: string): boolean {
  return SAMPLE_FOLDER.test(path);
}

/** The whole file, or each of its entries, is what one assertion expects. */
export function isExpectation(path: string): boolean {
  if (PENDING.test(path) || PROSE_NAME.test(posix.basename(path))) return false;
  return (
    EXPECTATION.test(path) ||
    (!isProgram(path) && liesAmongTests(path) && EXPECTATION_AMONG_TESTS.test(path))
  );
}

/** Whether tests may read or run the file. A name such as `test.yml` alone says too little for data. */
export function isTestMaterial(path: string): boolean {
  const name = posix.basename(path);
  if (isExpectation(path)) return true;
  if (PENDING.test(path) || PROSE_NAME.test(name)) return false;
  if (isProgram(path)) return isTestPath(path) && !NOT_TESTS.test(path);
  if (!liesAmongTests(path)) return false;
  if (isSample(path)) return true;
  // A folder named `spec` at the top often holds a project's specification.
  const isProse = PROSE_ENDING.test(name) && (/^specs?\//.test(path) || /^[A-Z_-]+\./.test(name));
  return !isProse && !HOUSEKEEPING.test(name);
}

function liesAmongTests(path: string): boolean {
  return isTestPath(`${posix.dirname(path)}/`) && !NOT_TESTS.test(path);
}
