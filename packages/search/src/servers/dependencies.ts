/** Definitions in installed dependencies. A file outside the project is read only once a server has pointed to it. */
import path from 'node:path';
import { ignoreHubError, type Project, resolveLinks } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import {
  filesMatching,
  pathsIn,
  type QueryContext,
  sourceFirst,
} from '../code/navigation/mentions.ts';
import type { ChunkText } from '../code/navigation/one-file.ts';
import { lastNameIn, type SymbolHit } from '../code/navigation/symbol-query.ts';
import { keyOf, type Position } from '../code/references/marks.ts';
import { nameParts } from '../code/symbols/chunk-keys.ts';
import { SourceText, wholeWords } from '../code/symbols/source-text.ts';
import { locate } from './judge-marks.ts';
import type { LanguageServer } from './language-server.ts';
import type { Consultation } from './server-pool.ts';
import { byServer, consult } from './with-servers.ts';

const MAX_FILES_ASKED = 8;
const MAX_USES_OF_A_FILE = 3;
const MAX_READABLE_FILES = 2000;

interface ChunkJob {
  project: Project;
  id: string;
}

export class Dependencies {
  /** Each after its project's id. */
  private readonly readable = new LRUCache<string, true>({ max: MAX_READABLE_FILES });

  /** `isForeign` is true of a file that belongs to no project, nor to the hub. */
  constructor(private readonly isForeign: (file: string) => Promise<boolean>) {}

  /** Asks where the project's own uses of a name lead. `text` is how they are taken to be spelled. */
  async findDefinitions(
    context: QueryContext,
    symbol: string,
    text = symbol,
  ): Promise<{ hits: SymbolHit[]; servers: Consultation<unknown>[] }> {
    const { project, parsers, deadline } = context;
    const name = lastNameIn(symbol);
    const { paths } = await filesMatching(context, { text, isRegex: false, caseSensitive: true });
    const servers = await Promise.all(
      [
        ...byServer(
          context,
          sourceFirst(paths).map((file) => ({ path: file })),
        ),
      ].map(([definition, files]) =>
        consult(context, definition, (server) =>
          targetsOf(server, files.slice(0, MAX_FILES_ASKED), text, name),
        ),
      ),
    );

    const own = await pathsIn(context, 'project');
    const hits = new Map<string, SymbolHit>();
    for (const target of servers.flatMap((each) => ('result' in each ? each.result : []))) {
      const file = path.isAbsolute(target.path) ? resolveLinks(target.path) : target.path;
      if (own.has(file) || (path.isAbsolute(file) && !(await this.isForeign(file)))) continue;
      this.readable.set(`${project.id} ${file}`, true);
      const job = { project, id: `${file}:${target.line}`, field: 'symbol', contextLines: 0 };
      const found = await this.readChunk(job, (each) =>
        parsers.run('readChunk', each, deadline),
      ).catch(ignoreHubError);
      if (found)
        hits.set(`${found.path}#${found.chunk.key}`, {
          path: found.path,
          chunk: found.chunk,
          channel: 'exact',
        });
    }
    if (hits.size === 0 && text !== name) return this.findDefinitions(context, symbol, name);
    // A qualifier that the code does not spell, such as a type, must be the definition's own.
    const qualifier = nameParts(symbol).at(-2) ?? '';
    const fits = (hit: SymbolHit): boolean =>
      text === symbol || `${hit.path}#${hit.chunk.key}`.split(/[/#.~]/).includes(qualifier);
    return { hits: [...hits.values()].filter(fits), servers };
  }

  /** Reads any other chunk as usual. */
  async readChunk<Job extends ChunkJob>(
    job: Job,
    read: (job: Job) => Promise<ChunkText>,
  ): Promise<ChunkText> {
    const { project, id } = job;
    const file = id.replace(/#.*|:\d+(?::\d+)?$/s, '');
    if (!path.isAbsolute(file) || !this.readable.get(`${project.id} ${file}`)) return read(job);
    const root = path.dirname(file);
    const { offLimits: _, ...whole } = project;
    return {
      ...(await read({ ...job, project: { ...whole, root }, id: id.slice(root.length + 1) })),
      path: file,
    };
  }
}

/** `text` is how a use is spelled, and ends in the name. */
async function targetsOf(
  server: LanguageServer,
  files: { path: string }[],
  text: string,
  name: string,
): Promise<Position[]> {
  const targets = new Map<string, Position>();
  for (const { path: file } of files) {
    const source = new SourceText(server.textOf(file) ?? '');
    for (const start of [...wholeWords(source.text, text)].slice(-MAX_USES_OF_A_FILE)) {
      const at = start + text.lastIndexOf(name);
      const line = source.lineAt(at);
      const found = await locate(server, 'definition', {
        path: file,
        line,
        column: at - source.startOf(line),
      });
      for (const target of found) if (server.reads(target.path)) targets.set(keyOf(target), target);
    }
  }
  return [...targets.values()];
}
