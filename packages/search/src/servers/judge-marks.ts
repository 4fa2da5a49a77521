/**
 * A server lists a symbol's references, and is asked where each other mention leads. What it cannot
 * tell, such as untyped code or a file outside its build, keeps the basis that the hub gave it.
 */
import path from 'node:path';
import { keyOf, type PlacedMark, type Position } from '../code/references/marks.ts';
import type { MarkedSubject } from '../code/references/reference-job.ts';
import { isRefusal } from './connection.ts';
import type { LanguageServer } from './language-server.ts';

const MAX_SINGLE_QUESTIONS = 300;
const MAX_FILES_TO_OPEN = 40;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|vendor)\//;

export interface MarkQuestion extends Pick<MarkedSubject, 'origins' | 'relatives'> {
  subject: number;
  isForImplementations: boolean;
  /** The subject's own marks. */
  marks: PlacedMark[];
  /** Whether a path is one of the project's files, and not ignored. */
  isSource(file: string): boolean;
  deadline: number;
}

export interface MarkOpinion {
  /** The hub's marks that the server has confirmed or ruled out. */
  bases: Map<PlacedMark, 'compiler' | 'namesake'>;
  /** What only the server found. It may be a declaration, or lie in a comment. */
  further: PlacedMark[];
}

export async function judgeMarks(
  server: LanguageServer,
  question: MarkQuestion,
): Promise<MarkOpinion> {
  const { subject, origins, isForImplementations, deadline } = question;
  const marks = question.marks.filter((mark) => server.reads(mark.path));
  const isKnown = await openIfNeeded(server, [...origins, ...marks]);
  const listed = new Map<string, Position>();
  for (const origin of origins) {
    const found = await locate(
      server,
      isForImplementations ? 'implementation' : 'references',
      origin,
    );
    for (const position of found) if (isKnown(position.path)) listed.set(keyOf(position), position);
  }

  const bases: MarkOpinion['bases'] = new Map();
  for (const mark of marks) if (listed.has(keyOf(mark))) bases.set(mark, 'compiler');
  const marked = new Set([...marks, ...origins].map(keyOf));
  const further = [...listed]
    .filter(([key]) => !marked.has(key))
    .map(([, position]): PlacedMark => ({ ...position, subject, basis: 'compiler' }));
  // A server that does not know the symbol itself cannot say what else is not that symbol.
  if (isForImplementations || listed.size === 0) return { bases, further };

  const judge = new TargetJudge(question, listed);
  const unlisted = marks.filter(
    (mark) => !bases.has(mark) && mark.basis !== 'namesake' && isKnown(mark.path),
  );
  for (const mark of unlisted.slice(0, MAX_SINGLE_QUESTIONS)) {
    if (Date.now() > deadline) break;
    const basis = judge.basisOf(mark, await locate(server, 'definition', mark));
    if (basis) bases.set(mark, basis);
  }
  return { bases, further };
}

/** Says which files the server can then speak of. */
export async function openIfNeeded(
  server: LanguageServer,
  places: Position[],
): Promise<(file: string) => boolean> {
  if (!server.definition.knowsOnlyOpenFiles) return () => true;
  const files = [...new Set(places.map((place) => place.path))].slice(0, MAX_FILES_TO_OPEN);
  for (const file of files) server.open(file);
  for (const file of files) await server.untilIndexed(file);
  return (file) => files.includes(file);
}

/** Some servers answer with an error where there is no name that they know. */
export function locate(
  server: LanguageServer,
  ...question: Parameters<LanguageServer['locate']>
): Promise<Position[]> {
  return server.locate(...question).catch((error: unknown) => {
    if (isRefusal(error)) return [];
    throw error;
  });
}

class TargetJudge {
  private readonly meant: Set<string>;
  private readonly related: Set<string>;

  constructor(
    private readonly question: MarkQuestion,
    listed: Map<string, Position>,
  ) {
    const { origins, relatives, marks } = question;
    this.meant = new Set([...listed.keys(), ...origins.map(keyOf)]);
    const resolved = marks.filter(({ basis }) => basis === 'resolved');
    this.related = new Set([...relatives, ...resolved].map(keyOf));
  }

  basisOf(mark: PlacedMark, targets: Position[]): 'compiler' | 'namesake' | undefined {
    if (targets.some((target) => this.meant.has(keyOf(target)))) return 'compiler';
    const isOther = targets.length > 0 && targets.every((target) => this.isOther(mark, target));
    return isOther ? 'namesake' : undefined;
  }

  private isOther(mark: PlacedMark, target: Position): boolean {
    if (this.related.has(keyOf(target))) return false;
    // A declaration leads to itself, but so does an import that the server cannot follow.
    if (keyOf(target) === keyOf(mark)) return !mark.isSite;
    if (this.question.isSource(target.path)) return true;
    // An installed copy of the project, or a build's output, may stand for the symbol itself.
    return INSTALLED.test(target.path) ? mark.basis === 'name' : path.isAbsolute(target.path);
  }
}
