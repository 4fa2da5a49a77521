/** Puts the hub's own marks before the language servers of their subjects. */
import { pathsIn, type QueryContext, REPLY_MS } from '../code/navigation/mentions.ts';
import type { PlacedMark } from '../code/references/marks.ts';
import type { MarkedFiles, ReferenceJob } from '../code/references/reference-job.ts';
import { judgeMarks, type MarkOpinion } from './judge-marks.ts';
import type { ServerDefinition } from './known-servers.ts';
import type { LanguageServer } from './language-server.ts';
import { type Consultation, PATIENCE_MS } from './server-pool.ts';

/** A bare name may have hundreds of definitions, and each is a question. */
const MAX_ORIGINS = 60;

interface ServerFindings {
  further: PlacedMark[];
  servers: Consultation<null>[];
}

/** The hub has an answer of its own to most questions, and waits longer only for one that it has not. */
export function consult<Result>(
  { servers, project, index, deadline: end }: QueryContext,
  definition: ServerDefinition,
  question: (server: LanguageServer) => Promise<Result>,
  waitMs = PATIENCE_MS,
): Promise<Consultation<Result>> {
  const deadline = Math.min(Date.now() + waitMs, end - 2 * REPLY_MS);
  return servers.consult(definition, { project, files: index.files, deadline }, question);
}

/** Those of the items that have a server, by that server. */
export function byServer<Item extends { path: string }>(
  { servers }: QueryContext,
  items: Item[],
): Map<ServerDefinition, Item[]> {
  const groups = new Map<ServerDefinition, Item[]>();
  for (const item of items) {
    const definition = servers.definitionFor(item.path);
    if (definition && !groups.get(definition)?.push(item)) groups.set(definition, [item]);
  }
  return groups;
}

/** A file that is edited while a server works has its lines elsewhere, so all is then asked again. */
export async function withServers<Marked extends MarkedFiles>(
  context: QueryContext,
  kind: ReferenceJob['kind'],
  findMarks: () => Promise<Marked>,
): Promise<Marked & ServerFindings> {
  for (let attempt = 1; ; attempt++) {
    const start = Date.now();
    const judged = await judgeAll(context, kind, await findMarks());
    const asked = judged.servers.filter(
      (each) => 'result' in each || each.reason === 'unavailable',
    );
    const written =
      asked.length > 0 && (await context.index.files.writtenSince(start, context.deadline));
    const edited = new Set(written ? written.paths : []);
    if (![...judged.marks, ...judged.further].some(({ path }) => edited.has(path))) return judged;
    if (attempt === 1) continue;
    const detail = 'was overtaken by edits';
    const servers = asked.map(({ server }) => ({ server, reason: 'unavailable' as const, detail }));
    return { ...(await findMarks()), further: [], servers };
  }
}

async function judgeAll<Marked extends MarkedFiles>(
  context: QueryContext,
  kind: ReferenceJob['kind'],
  found: Marked,
): Promise<Marked & ServerFindings> {
  const origins = found.subjects.flatMap((each, subject) =>
    each.origins.map((origin) => ({ ...origin, subject })),
  );
  const [sources, wanted] = await Promise.all([
    pathsIn(context, 'project'),
    pathsIn(context, 'filters'),
  ]);
  const deadline = Math.min(Date.now() + PATIENCE_MS, context.deadline - 2 * REPLY_MS) - REPLY_MS;
  const consultations = await Promise.all(
    [...byServer(context, origins)].map(([definition, own]) =>
      own[MAX_ORIGINS]?.subject === own[0]?.subject
        ? {
            server: definition.name,
            reason: 'unavailable' as const,
            detail: `is not asked about a name with over ${MAX_ORIGINS} definitions`,
          }
        : consult(context, definition, async (server) => {
            const opinions: MarkOpinion[] = [];
            // A subject is asked about whole, or its other definitions would pass for namesakes.
            const cutSubject = own[MAX_ORIGINS]?.subject ?? found.subjects.length;
            for (const [subject, { relatives }] of found.subjects.slice(0, cutSubject).entries()) {
              const question = {
                subject,
                origins: own.filter((origin) => origin.subject === subject),
                relatives,
                marks: found.marks.filter((mark) => mark.subject === subject),
                isForImplementations: kind === 'implementations',
                isSource: (file: string) => sources.has(file),
                deadline,
              };
              if (question.origins.length > 0) opinions.push(await judgeMarks(server, question));
            }
            return opinions;
          }),
    ),
  );

  const opinions = consultations.flatMap((each) => ('result' in each ? each.result : []));
  const bases = new Map(opinions.flatMap((opinion) => [...opinion.bases]));
  return {
    ...found,
    marks: found.marks.map((mark) => ({ ...mark, basis: bases.get(mark) ?? mark.basis })),
    further: opinions.flatMap(({ further }) => further).filter(({ path }) => wanted.has(path)),
    servers: consultations.map((each) => ('result' in each ? { ...each, result: null } : each)),
  };
}
