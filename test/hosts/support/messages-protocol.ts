/** Anthropic's Messages, which Claude Code speaks. */
import type { IncomingHttpHeaders } from 'node:http';
import type { Answer, Shown } from './model-protocols.ts';

type Content = string | { type: string; text?: string; content?: Content }[];

interface Request {
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string }[];
}

function textsOf(content: Content = [], type = 'text'): string[] {
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  return blocks
    .filter((block) => block.type === type)
    .map((block) => block.text ?? textsOf('content' in block ? block.content : []).join('\n'));
}

export function readMessages(headers: IncomingHttpHeaders, given: unknown): Shown {
  const { system, messages, tools = [] } = given as Request;
  const textsBy = (role: string): string[] =>
    messages.filter((each) => each.role === role).flatMap(({ content }) => textsOf(content));
  // What hooks and skills add comes as system messages, or as reminders inside the user's.
  const isReminder = (text: string): boolean => text.startsWith('<system-reminder>');
  const instructions = [
    ...textsOf(system),
    ...textsBy('system'),
    ...textsBy('user').filter(isReminder),
  ];
  const lastStep = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return {
    session: String(headers['x-claude-code-agent-id'] ?? headers['x-claude-code-session-id']),
    tools: tools.map(({ name }) => name),
    schemas: JSON.stringify(tools),
    system: instructions.join('\n'),
    prompt: textsBy('user').findLast((text) => !isReminder(text)) ?? '',
    result: lastStep.flatMap(({ content }) => textsOf(content, 'tool_result')).join('\n'),
    all: JSON.stringify([system, messages]),
    namespaces: {},
  };
}

export function messageEvents({ text, calls, tokens = 10 }: Answer, id: string): string[] {
  const blocks = calls?.map(({ tool, input }, index) => ({
    content_block: { type: 'tool_use', id: `toolu_${id}_${index}`, name: tool, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  })) ?? [{ content_block: { type: 'text', text: '' }, delta: { type: 'text_delta', text } }];
  const usage = { input_tokens: tokens, output_tokens: 1 };
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [],
    usage,
  };
  return [
    { type: 'message_start', message },
    ...blocks.flatMap(({ content_block, delta }, index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: calls ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}
