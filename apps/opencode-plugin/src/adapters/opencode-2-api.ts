/** The part of OpenCode 2's plugin interface that is used. */
import type { Arguments, ServerEntry } from '../opencode.ts';

type Transform<Editor> = (edit: (editor: Editor) => void) => Promise<unknown>;
type Hook<Events> = <Name extends keyof Events>(
  name: Name,
  run: (event: Events[Name]) => Promise<void>,
) => Promise<unknown>;
type InSession = { sessionID: string };

export interface Content {
  type: string;
  text?: string;
}

export interface Message {
  type: string;
  text?: string;
  content?: { name?: string; state?: { status: string; input: Arguments } }[];
}

interface Request extends InSession {
  system: Content[];
  tools: Record<string, unknown>;
}

interface ToolEvent extends InSession {
  tool: string;
  input: Arguments;
}

export interface Context {
  /** Absent where OpenCode 1 calls `setup`. */
  location?: { directory: string };
  options: unknown;
  session: {
    get(request: InSession): Promise<{ parentID?: string }>;
    /** The messages since the last compaction. */
    context(request: InSession): Promise<Message[]>;
    prompt(request: InSession & { text: string; delivery: string }): Promise<unknown>;
    synthetic(
      request: InSession & { text: string; description: string; resume: boolean },
    ): Promise<unknown>;
    hook: Hook<{
      prompt: InSession & { prompt: { text: string } };
      context: Request;
      compaction: Request;
    }>;
  };
  tool: {
    list(): Promise<{ id: string }[]>;
    transform: Transform<{
      add(tool: {
        name: string;
        description: string;
        input: object;
        options: { codemode: boolean };
        execute(input: object, call: InSession): Promise<{ content: string }>;
      }): void;
    }>;
    hook: Hook<{
      'execute.before': ToolEvent;
      'execute.after': ToolEvent & { status: string; result: { content?: string | Content[] } };
    }>;
  };
  mcp: {
    list(): Promise<{ data: { name: string; status: { status: string } }[] }>;
    reload(): Promise<void>;
    transform: Transform<{
      list(): [string, ServerEntry][];
      set(name: string, entry: ServerEntry & { codemode?: boolean }): void;
    }>;
  };
  agent: {
    transform: Transform<{
      get(id: string): unknown;
      update(
        id: string,
        edit: (agent: {
          permissions: { action: string; resource: string; effect: string }[];
        }) => void,
      ): void;
    }>;
  };
  command: {
    transform: Transform<{
      add(command: {
        name: string;
        description: string;
        execute(call: InSession & { prompt: { text: string }; delivery: string }): Promise<void>;
      }): void;
    }>;
  };
  skill: { transform: Transform<{ add(skill: object): void }> };
  storage: { get(key: string): Promise<unknown>; set(key: string, value: unknown): Promise<void> };
}
