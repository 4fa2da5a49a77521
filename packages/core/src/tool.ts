import * as z from 'zod';
import { HubError } from './errors.ts';
import type { PageReader } from './pager.ts';
import type { Group, Project } from './project.ts';
import type { Scope } from './scopes.ts';

/** The projects that one call is about. */
export interface Target {
  projects: Project[];
  /** Set when the call named a group. */
  group?: string;
  /** Members of the group that cannot be served now, each with the reason. */
  unavailable: { project: Project; reason: string }[];
  /** The names of the group's remotes, if it has any. */
  remotes?: string[];
}

/** A choice for the person at the client. The first is the default. */
export interface Question {
  message: string;
  choices: { value: string; title: string }[];
}

export type Answer = { choice: string } | 'declined' | 'unanswered';

/** What the dispatcher knows about a call. `owner` names the token, and `deadline` is epoch ms. */
export interface ToolCall extends PageReader {
  /** Aborts when the caller gives up. */
  signal: AbortSignal;
  /** The agent session, scoped to the token. It is never authentication. */
  session: string | undefined;
  /** For a subagent, the session at the root of its ancestry. */
  parentSession: string | undefined;
  tokenName: string;
  scopes: readonly Scope[];
  /** The hub's own command line says that a person is typing at it. */
  isAtTerminal?: boolean;
  /** Only where the client has prompts and its token holds `hub.elicit`. It may outlast the call. */
  askPerson: ((question: Question) => Promise<Answer>) | undefined;
  /** Only where the client asked for progress. */
  reportProgress: ((message: string) => void) | undefined;
  /** How the client is shown the tools, such as `typed.v1`. */
  toolSurface: string;
  /** Resolves `project`, `group` and `cwd`, or a given name, and checks that the token may reach the result. */
  target(project?: string): Promise<Target>;
  /** For a tool that asks remotes too. `target` warns that they are not asked, and refuses a group of nothing else. */
  targetWithRemotes(): Promise<Target>;
  /** The remotes that the token may reach. */
  remotes(): string[];
  /** The projects of the group `all`, each as the caller's own worktree of it. */
  checkouts(): Project[];
  /** A call that finds its project through an id reports it here, for the audit log and warnings. */
  noteProject(project: Project): void;
  /** Every project that the token may reach, linked worktrees too. */
  everyProject(): Target;
  /** The groups, as far as the token may reach their members. */
  groups(): Group[];
}

export interface ToolAnnotations {
  readOnlyHint: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
}

/** Another name of an argument, or a `translation`. */
export type Alias = string | Translation;

/** An argument of another tool, such as a host's own Grep. Its schema's description is for the docs. */
export interface Translation<Value = unknown> {
  input: z.ZodType<Value>;
  /** Gives this tool's arguments for it. `known` has those that are given, or read so far. */
  read(value: Value, known: Record<string, unknown>): Record<string, unknown>;
  /** What it gives is made from the known arguments, and replaces them. */
  isRefinement?: boolean;
}

/** Infers the type that `read` takes from the schema. */
export function translation<Value>(
  input: z.ZodType<Value>,
  read: Translation<Value>['read'],
): Translation<Value> {
  return { input, read };
}

/** Gives one argument several more names. */
export function namesFor(argument: string, ...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, argument]));
}

/** What the hosts' own Grep, Glob and Read call a file or folder. */
export const PATH_NAMES = ['path', 'file_path', 'filePath'];

/** One tool. MCP, `repohub call` and the tool reference are all made from this object. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Result extends object = object> {
  name: string;
  /** Sent in every prompt, so it is short. */
  description: string;
  /** The line about this tool in the server's instructions. */
  whenToUse: string;
  input: Input;
  /**
   * Puts the tool in `core.v1`, with these arguments. That surface shows only the first sentence
   * of `description`, of `whenToUse` and of each argument's description.
   */
  daily?: string[];
  /** Arguments that no schema lists, and that models write out of habit. */
  aliases?: Record<string, Alias>;
  scope: Scope;
  annotations: ToolAnnotations;
  /** For a tool whose work takes longer than the usual limit. */
  timeLimitMs?: number;
  /** For a tool that waits for something, which its time limit does not count. */
  waitLimitMs?: number;
  /** For a tool that is not read-only, and yet need not wait for a restore to end. */
  worksDuringRestore?: boolean;
  /** Whether this result is the place to say that an earlier checkout has records to adopt. */
  mentionsAdoption?(result: Result): boolean;
  handler(input: z.output<Input>, call: ToolCall): Promise<Result>;
  /** A terse text that is enough to act on without the structured result. */
  render(result: Result): string;
}

/** Infers the handler's and renderer's types from the schema. */
export function defineTool<Input extends z.ZodObject, Result extends object>(
  tool: Tool<Input, Result>,
): Tool<Input, Result> {
  return tool;
}

/** For a tool that takes no `group`, whose target is always one project. */
export async function projectOf(call: ToolCall): Promise<Project> {
  return (await call.target()).projects[0] as Project;
}

/** For a call that needs more than its tool's own scope. */
export function requireScope({ scopes, tokenName }: ToolCall, scope: Scope): void {
  if (scopes.includes(scope)) return;
  const message = `This needs the scope ${scope}, which the token "${tokenName}" lacks. Only a person can give it.`;
  throw new HubError('permission_denied', message);
}

/** A path or name. NUL is refused because no system call accepts it. */
export const pathField = z
  .string()
  .max(4096)
  .refine((value) => !value.includes('\0'), 'must not contain a NUL character');

/** A text for which `""` is a value, where elsewhere it means "not given". */
export const clearableText = z.string().meta({ keepsEmpty: true });

/** The arguments by which a search tool is told where to look. */
export const targetFields = {
  project: pathField.optional().describe('An alias, or any absolute path inside a project.'),
  group: z.string().max(128).optional().describe('A group of projects; `all` is every project.'),
};
