import { unescape as percentDecoded } from 'node:querystring';
import { type Check, HubError } from '@repohub/core';

/** No catalog id has a colon. */
const MUST_FAIL = /^fails:/;

/** `fails:test` asks that the plan's new tests be seen to fail, before the code that they test is written. */
export function mustFail(ref: string): boolean {
  return MUST_FAIL.test(ref);
}

/** Whether the first runs all that the second does: the same entry, with no argument that the second lacks. */
export function covers(wide: string, narrow: string): boolean {
  const [outer, inner] = [parseCheck(wide), parseCheck(narrow)];
  const isSameEntry =
    outer.capabilityId === inner.capabilityId && outer.configuration === inner.configuration;
  const given = Object.entries(outer.arguments ?? {});
  return (
    isSameEntry &&
    mustFail(wide) === mustFail(narrow) &&
    given.every(([name, value]) => inner.arguments?.[name] === value)
  );
}

/** Reads `unit?filter=auth&configuration=release`. A value may be percent-encoded. */
export function parseCheck(ref: string): Check {
  const [capabilityId = '', ...rest] = ref.replace(MUST_FAIL, '').split('?');
  const values = new Map<string, string>();
  for (const pair of rest.join('?').split('&').filter(Boolean)) {
    const [name = '', ...value] = pair.split('=');
    if (value.length === 0 || values.has(name)) {
      const message = `The check ${JSON.stringify(ref)} must look like id or id?name=value&other=value.`;
      throw new HubError('invalid_argument', message);
    }
    values.set(name, percentDecoded(value.join('=')));
  }
  const { configuration, ...given } = Object.fromEntries(values);
  return {
    capabilityId,
    arguments: Object.keys(given).length > 0 ? given : undefined,
    configuration,
  };
}

/** The call that runs the check. */
export function runCall(ref: string): string {
  const { capabilityId, ...rest } = parseCheck(ref);
  return `run_execute ${JSON.stringify({ capability_id: capabilityId, ...rest })}`;
}
