import { posix } from 'node:path';
import { jsonBytes, METADATA_FOLDERS, messageOf } from '@repohub/core';
import { DeclarationError, declarationParser } from '@repohub/core/declaration';
import { Globs } from '@repohub/core/file-sets';
import { checkPattern, readValue } from '../checks/command-line.ts';
import {
  type CacheDeclaration,
  type Execution,
  isolatedRootOf,
  type Manifest,
  manifestSchema,
  TEST_ARGUMENTS,
} from './manifest.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n(?:[^\n]*\n)*?(?=---[ \t]*(?:\n|$))/;

const parseDeclaration = declarationParser({
  schema: manifestSchema,
  expectation: 'A manifest is a mapping with id, revision and summary.',
  maxAliases: 0,
});

const ARGUMENT_NAME = /^[A-Za-z_]\w{0,63}$/;
/** A person has to read it whole. */
const MAX_COMMAND_BYTES = 32_768;

interface Fault {
  path: PropertyKey[];
  message: string;
}

/** `text` ends its lines with line feeds. */
export function parseManifest(text: string, isMarkdown: boolean): Manifest {
  const { value, lineOf } = parseDeclaration(isMarkdown ? frontMatterOf(text) : text);
  const [fault] = faultsOf(value);
  if (fault) throw new DeclarationError(fault.message, lineOf(fault.path));
  if (!value.execution?.test_runner) return value;
  return { ...value, arguments: { ...TEST_ARGUMENTS, ...value.arguments } };
}

/** The opening line stays, so that line numbers are those of the file. */
function frontMatterOf(text: string): string {
  const frontMatter = FRONT_MATTER.exec(text)?.[0];
  if (frontMatter !== undefined) return frontMatter;
  throw new DeclarationError('A Markdown manifest starts with YAML between two lines of ---.');
}

/** What must hold between the fields of a manifest. */
function* faultsOf(manifest: Manifest): Generator<Fault> {
  if (manifest.execution) yield* executionFaults(manifest.execution);
  if (manifest.execution?.test_runner) yield* testRunnerFaults(manifest, manifest.execution);
  yield* argumentFaults(manifest);
  yield* globFaults(manifest);

  const { cache_policy: policy, cache } = manifest;
  if (policy === 'disabled') {
    if (cache) yield fault(['cache'], 'cache needs cache_policy observe or verified.');
  } else if (cache) {
    yield* cacheFaults(manifest, cache);
  } else {
    yield fault(['cache_policy'], `cache_policy ${policy} needs a cache section.`);
  }
}

function fault(path: PropertyKey[], message: string): Fault {
  return { path, message };
}

function* executionFaults({ preflight, argv_template, env }: Execution): Generator<Fault> {
  const words = [argv_template, env, preflight.map((check) => check.argv)];
  if (jsonBytes(words) > MAX_COMMAND_BYTES) {
    const message = `The command is over ${MAX_COMMAND_BYTES} bytes. Put it in a script.`;
    yield fault(['execution', 'argv_template'], message);
  }
  for (const [index, check] of preflight.entries()) {
    const path = ['execution', 'preflight', index];
    if (preflight.findIndex((other) => other.id === check.id) < index) {
      yield fault(path, `Two preflight checks have the id ${check.id}.`);
    }
    if (check.argv.length > 0 && check.kind !== 'executable') {
      yield fault([...path, 'argv'], 'argv is only for a check of kind executable.');
    }
  }
}

function* testRunnerFaults(manifest: Manifest, { argv_template }: Execution): Generator<Fault> {
  for (const [name, { type }] of Object.entries(TEST_ARGUMENTS)) {
    if (argv_template.some((word) => word.includes(`{${name}}`))) {
      const message = `With test_runner, the hub passes ${name} on. Leave {${name}} out.`;
      yield fault(['execution', 'argv_template'], message);
    }
    if ((manifest.arguments[name]?.type ?? type) !== type) {
      yield fault(['arguments', name], `With test_runner, ${name} must be of type ${type}.`);
    }
  }
}

function* argumentFaults(manifest: Manifest): Generator<Fault> {
  for (const [name, declaration] of Object.entries(manifest.arguments)) {
    if (!ARGUMENT_NAME.test(name)) {
      yield fault(['arguments', name], 'An argument name is letters, digits and underscores.');
    }
    const values = [declaration.default, ...(declaration.enum ?? [])];
    try {
      if (declaration.pattern !== undefined) checkPattern(declaration.pattern);
      for (const value of values) if (value !== undefined) readValue(name, declaration, value);
    } catch (error) {
      yield fault(['arguments', name], messageOf(error));
    }
  }
}

function* globFaults(manifest: Manifest): Generator<Fault> {
  for (const field of ['inputs', 'outputs'] as const) {
    const globs = manifest[field];
    for (const [index, glob] of globs.entries()) {
      try {
        if (/^!?[/\\]/.test(glob)) throw new Error("it must start at the project's top");
        new Globs([glob]);
      } catch (error) {
        yield fault([field, index], `${field}[${index}] cannot be used: ${messageOf(error)}.`);
      }
    }
    if (field === 'outputs' && globs.length > 0 && globs.every((glob) => glob.startsWith('!'))) {
      yield fault([field], 'outputs has only exclusions.');
    }
  }
}

function* cacheFaults(manifest: Manifest, cache: CacheDeclaration): Generator<Fault> {
  const { execution, inputs, outputs } = manifest;
  if (!execution?.trusted_for_run || execution.artifact_mode !== 'capture') {
    yield fault(['cache'], 'cache needs trusted_for_run true and artifact_mode capture.');
  }
  if (inputs.length === 0 || outputs.length === 0) {
    yield fault(['cache'], 'cache needs inputs and outputs.');
  }
  if (manifest.cache_policy === 'verified' && cache.qualification_checks.length === 0) {
    yield fault(['cache'], 'cache_policy verified needs cache.qualification_checks.');
  }
  for (const [index, id] of cache.key_checks.entries()) {
    const check = execution?.preflight.find((candidate) => candidate.id === id);
    if (check?.kind === 'executable' && check.requirement === 'required') continue;
    const message = `${id} is not a required preflight check of kind executable.`;
    yield fault(['cache', 'key_checks', index], message);
  }

  const root = isolatedRootOf(manifest);
  if (root === undefined) return;
  const path = ['cache', 'isolated_root'];
  if (/^\.\.?(\/|$)|[*?{]/.test(root) || root.split('/').some(isMetadata)) {
    yield fault(path, 'isolated_root must be one folder inside the project, with no wildcard.');
  } else if (!outputs.every((glob) => posix.normalize(glob).startsWith(`${root}/`))) {
    yield fault(path, `Every output must be below isolated_root, as in ${root}/**.`);
  }
}

function isMetadata(name: string): boolean {
  return METADATA_FOLDERS.has(name.toLowerCase());
}
