/** Chat Completions, which OpenCode speaks, and Responses, which Codex does. */
import type { IncomingHttpHeaders } from 'node:http';

export interface Answer {
  text?: string;
  calls?: { tool: string; input: object }[];
  /** The size that is reported for the prompt. */
  tokens?: number;
}

/** One request, as the model would read it. */
export interface Shown {
  session: string;
  tools: string[];
  /** The tools' descriptions and arguments, as JSON. */
  schemas: string;
  /** The system and developer messages. */
  system: string;
  /** The last user message. */
  prompt: string;
  /** The results of the last step's calls. */
  result: string;
  all: string;
  /** Responses names a tool's namespace apart. */
  namespaces: Record<string, string>;
}

interface Item {
  role?: string;
  type?: string;
  content?: Text;
  output?: Text;
}
type Text = string | { text?: string }[] | null;

interface Tool {
  name?: string;
  function?: { name: string };
  tools?: Tool[];
}

export function readRequest(headers: IncomingHttpHeaders, given: unknown): Shown {
  const body = given as { messages?: Item[]; input?: Item[]; tools?: Tool[] };
  const items = body.messages ?? body.input ?? [];
  const isResult = (item: Item): boolean =>
    item.role === 'tool' || item.type === 'function_call_output';
  const lastCall = items.findLastIndex(
    (item) => item.role === 'assistant' || item.type === 'function_call',
  );
  const nested = (body.tools ?? []).flatMap(({ name, tools = [] }) =>
    tools.map((tool) => [tool.name, name]),
  );
  const plain = (body.tools ?? []).flatMap((tool) =>
    tool.tools ? [] : (tool.function?.name ?? tool.name ?? []),
  );
  return {
    session: String(
      headers['thread-id'] ?? headers['x-opencode-session-id'] ?? headers['x-session-id'],
    ),
    tools: [...plain, ...nested.map(([name]) => name as string)],
    schemas: JSON.stringify(body.tools ?? []),
    system: textOf(items.filter(({ role }) => role === 'system' || role === 'developer')),
    prompt: textOf(items.filter(({ role }) => role === 'user').slice(-1)),
    result: textOf(items.slice(lastCall + 1).filter(isResult)),
    all: textOf(items),
    namespaces: Object.fromEntries(nested),
  };
}

function textOf(items: Item[]): string {
  const texts = items.flatMap(({ content, output }) => content ?? output ?? []);
  return texts.map((text) => (typeof text === 'string' ? text : (text.text ?? ''))).join('\n');
}

export function chatEvents({ text, calls, tokens = 10 }: Answer, id: string): string[] {
  const tool_calls = calls?.map(({ tool, input }, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  const chunk = { id, object: 'chat.completion.chunk', created: 0, model: 'scripted' };
  const events = [
    { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls } }] },
    {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 },
    },
  ];
  return [...events.map((event) => JSON.stringify(event)), '[DONE]'];
}

export function responseEvents(
  { text, calls, tokens = 10 }: Answer,
  { namespaces }: Shown,
  id: string,
): string[] {
  const items = calls?.map(({ tool, input }, index) => ({
    type: 'function_call',
    id: `fc_${id}_${index}`,
    call_id: `call_${id}_${index}`,
    name: tool,
    namespace: namespaces[tool],
    arguments: JSON.stringify(input),
  })) ?? [
    {
      type: 'message',
      id: `msg_${id}`,
      role: 'assistant',
      content: [{ type: 'output_text', text }],
    },
  ];
  const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
  return [
    { type: 'response.created', response: { id } },
    ...items.map((item, output_index) => ({
      type: 'response.output_item.done',
      output_index,
      item,
    })),
    { type: 'response.completed', response: { id, usage } },
  ].map((event) => JSON.stringify(event));
}
