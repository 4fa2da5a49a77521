import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { callTool, type HubOptions, type HubProcess, PROGRAM } from '../hub-process.ts';
import { CHECKLIST, checkReport } from '../reports.ts';
import { entry } from '../runs.ts';
import { writeFiles } from '../sandbox.ts';

const NAMES_OF_ONE_FILE = 1000;
const HEAP_MIB = 160;
/** It counts what is set aside as well as what is used, such as each thread's stack. */
const DATA_KIB = 1024 * 1024;

/** Runs repohub so that it dies if it needs more memory than the caps. */
const CAPPED_PROGRAM = [
  ...['sh', '-c', `ulimit -d ${DATA_KIB} && exec "$@"`, 'sh'],
  ...[process.execPath, `--max-old-space-size=${HEAP_MIB}`, PROGRAM],
];

/** What the repository of a `Site` starts with. Its folder `data` is ignored, to save indexing it. */
export const SITE_FILES = {
  '.gitignore': 'data\n',
  'a.txt': 'one\none\n',
  'unit.yaml': CHECKLIST,
  'report.json': checkReport(),
  ...entry('plain', ['true'], { inputs: ['a.txt'] }),
};

/** A hub, its one project, and a folder outside both. */
export class Site {
  /** Each ends something that a case holds open. */
  readonly leftovers: (() => Promise<unknown>)[] = [];

  private constructor(
    readonly hub: HubProcess,
    readonly client: Client,
    readonly root: string,
    private readonly scratch: string,
  ) {}

  /** `root` is a repository of `SITE_FILES`. */
  static async open(
    root: string,
    scratch: string,
    start: (args: string[], options: Pick<HubOptions, 'command'>) => Promise<HubProcess>,
  ): Promise<Site> {
    const hub = await start(['--workspace', root, '--enable-runner'], { command: CAPPED_PROGRAM });
    return new Site(hub, await hub.connect(hub.secret('admin-token')), root, scratch);
  }

  async tidy(): Promise<void> {
    for (const end of this.leftovers.splice(0)) await end();
  }

  call<Reply>(tool: string, input: object): Promise<Reply> {
    return callTool(this.client, tool, { project: this.root, ...input });
  }

  /** Gives the path back. With `size`, the rest of the file is a hole, which costs no disk. */
  write(file: string, content: string, size?: number): string {
    writeFiles(this.root, { [file]: content });
    if (size) truncateSync(path.join(this.root, file), size);
    return file;
  }

  newFolder(): string {
    return mkdtempSync(path.join(this.scratch, 'folder-'));
  }
}

/** Rejects with the failure's `code` and `message`. */
export type Attempt = () => Promise<unknown>;

export interface LimitCase {
  /** Sets up a call in which the limited thing has this size. */
  prepare(site: Site, size: number): Attempt | Promise<Attempt>;
  /** A call at the limit is not made, as it is costly or fails otherwise. The refusal must name the value. */
  isOnlyRefused?: boolean;
  /** It takes seconds to set up. */
  isLarge?: boolean;
  /** The value that the hub is given in place of the stated one. */
  loweredTo?: number;
  /** How far past the limit the hub may read before it notices. */
  slack?: number;
}

/** By the names that the page gives the limits. */
export type LimitCases = Record<string, LimitCase>;

/** The usual case: one call of a tool. */
export function calling(
  tool: string,
  inputFor: (size: number, site: Site) => object,
  options: Omit<LimitCase, 'prepare'> = {},
): LimitCase {
  return {
    prepare(site, size) {
      const input = inputFor(size, site);
      return () => site.call(tool, input);
    },
    ...options,
  };
}

export function numbered(count: number, prefix = 'n'): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${index}`);
}

export function nestedLists(levels: number): string {
  return '['.repeat(levels) + ']'.repeat(levels);
}

/** Most are further names of one empty file, which are far quicker to make and remove. */
export function fillWithFiles(folder: string, count: number): void {
  mkdirSync(folder, { recursive: true });
  let original = '';
  for (let index = readdirSync(folder).length, made = 0; index < count; index++, made++) {
    const file = `${folder}/n${index}`;
    if (made % NAMES_OF_ONE_FILE === 0) {
      original = file;
      writeFileSync(file, '');
    } else linkSync(original, file);
  }
}

/** Throws a refusal outside MCP as `callTool` throws a tool's. */
export async function bodyOf(request: Promise<Response>): Promise<unknown> {
  const response = await request;
  const body = (await response.json()) as { message: string };
  if (response.ok) return body;
  throw Object.assign(new Error(body.message), body);
}
