import { isRecord } from '@repohub/core';

/** The first revision of MCP that has no sessions. */
export const STATELESS_REVISION = '2026-07-28';

/** The revision that a message names for itself, as only stateless ones do. */
export function revisionNamedIn(message: unknown): unknown {
  const meta = isRecord(message) && isRecord(message.params) ? message.params._meta : undefined;
  return isRecord(meta) ? meta['io.modelcontextprotocol/protocolVersion'] : undefined;
}
