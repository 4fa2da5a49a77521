import { HubError, isRecord, messageOf } from '@repohub/core';
import { compareLosslessNumber, LosslessNumber, parse, stringify } from 'lossless-json';

const STRING_AND_COLON = /"[^"\\]*(?:\\.[^"\\]*)*"\s*(:)?/g;

/** Takes one `CallToolResult`, and gives it without the plain text blocks that equal `structuredContent`. */
export function withoutEchoes(bytes: Buffer): string {
  const text = checkedText(bytes);
  const result = parseIfUnambiguous(text);
  if (
    !isRecord(result) ||
    result.isError ||
    !Array.isArray(result.content) ||
    !('structuredContent' in result)
  )
    return text.trim();
  const isEcho = (block: unknown): boolean =>
    isRecord(block) &&
    block.type === 'text' &&
    typeof block.text === 'string' &&
    Object.keys(block).length === 2 &&
    isSame(parseIfUnambiguous(block.text), result.structuredContent);
  return stringify({
    ...result,
    content: result.content.filter((block) => !isEcho(block)),
  }) as string;
}

function checkedText(bytes: Buffer): string {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    const result: unknown = JSON.parse(text);
    if (!isRecord(result)) throw new Error('it is not an object');
    if ('jsonrpc' in result) throw new Error('it is a JSON-RPC message; pass only its result');
    if (!Array.isArray(result.content ?? [])) throw new Error('its content is not a list');
    return text;
  } catch (error) {
    throw new HubError(
      'invalid_argument',
      `The input is no tool result in UTF-8 JSON: ${messageOf(error)}.`,
    );
  }
}

/** Undefined if it is not JSON, has a key twice, or has one that the parser would mistake for its own. */
function parseIfUnambiguous(text: string): unknown {
  try {
    const value = parse(text);
    let keys = 0;
    for (const [, colon] of text.matchAll(STRING_AND_COLON)) if (colon) keys++;
    return keys === countKeys(value) && !text.includes('isLosslessNumber') ? value : undefined;
  } catch {
    return undefined;
  }
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null || value instanceof LosslessNumber) return 0;
  const members = Object.values(value);
  return members.reduce(
    (sum, member) => sum + countKeys(member),
    Array.isArray(value) ? 0 : members.length,
  );
}

function isSame(left: unknown, right: unknown): boolean {
  if (left instanceof LosslessNumber || right instanceof LosslessNumber) {
    return (
      left instanceof LosslessNumber &&
      right instanceof LosslessNumber &&
      compareLosslessNumber(left, right) === 0
    );
  }
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right)
    return left === right;
  const others = new Map(Object.entries(right));
  const entries = Object.entries(left);
  const isSameShape =
    Array.isArray(left) === Array.isArray(right) && entries.length === others.size;
  return isSameShape && entries.every(([key, member]) => isSame(member, others.get(key)));
}
