/** The part of OpenCode 1's plugin interface that is used. Its own types come with some 300 packages. */
import type { Arguments, ServerEntry } from '../opencode.ts';

type Answer<Data> = Promise<{ data?: Data }>;
type ById = { path: { id: string } };

export interface Part {
  type: string;
  text?: string;
  synthetic?: boolean;
  tool?: string;
  state?: { status: string; input: Arguments };
}

export interface Message {
  info: { role: string; sessionID: string; agent: string };
  parts: Part[];
}

export interface Agent {
  name: string;
  mode: string;
  hidden?: boolean;
  prompt?: string;
  permission: { permission: string; pattern: string; action: string }[];
}

export interface Client {
  app: {
    log(request: { body: { service: string; level: string; message: string } }): Answer<unknown>;
    agents(): Answer<Agent[]>;
  };
  session: {
    get(request: ById): Answer<{ parentID?: string }>;
    messages(request: ById): Answer<Message[]>;
  };
  mcp: {
    status(): Answer<Record<string, { status: string }>>;
    add(request: { body: { name: string; config: ServerEntry } }): Answer<unknown>;
  };
}

export interface Config {
  mcp?: Record<string, ServerEntry>;
  command?: Record<string, { template: string; description: string }>;
  skills?: { paths?: string[] };
  permission?: object | string;
  agent?: Record<string, { permission?: object | string }>;
}

interface ToolEvent {
  tool: string;
  sessionID: string;
}

interface ToolOutput {
  output?: string;
  /** Only an MCP tool's result has this. */
  isError?: boolean;
}

export interface PluginHooks {
  dispose(): Promise<void>;
  config(config: Config): Promise<void>;
  tool: Record<
    string,
    {
      description: string;
      args: object;
      execute(args: object, call: { sessionID: string }): Promise<string>;
    }
  >;
  'chat.message'(event: { sessionID: string }, output: { parts: Part[] }): Promise<void>;
  'chat.params'(event: {
    sessionID: string;
    message: { tools?: Record<string, boolean> };
  }): Promise<void>;
  'command.execute.before'(
    event: { command: string; sessionID: string; arguments: string },
    output: { parts: Part[] },
  ): Promise<void>;
  'tool.execute.before'(event: ToolEvent, output: { args: Arguments }): Promise<void>;
  'tool.execute.after'(
    event: ToolEvent & { args: Arguments },
    output: ToolOutput | undefined,
  ): Promise<void>;
  'experimental.chat.messages.transform'(
    event: object,
    output: { messages: Message[] },
  ): Promise<void>;
  'experimental.chat.system.transform'(
    event: { sessionID?: string },
    output: { system: string[] },
  ): Promise<void>;
  'experimental.session.compacting'(
    event: { sessionID: string },
    output: { context: string[] },
  ): Promise<void>;
}
