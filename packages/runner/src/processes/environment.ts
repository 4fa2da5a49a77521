/** What a run sees of the hub's environment, and which values must not be shown. */
import { type Environment, environmentWith } from '@repohub/core/toolchains';
import type { Execution } from '../catalog/manifest.ts';

const SECRET_NAME =
  /SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|PRIVATE|(?:TOKEN|KEY)S?(?:_|$)|(?:^|_)(?:PASS|PAT|AUTH|AUTHORIZATION|COOKIE|DSN)(?:_|$)|_PWD$/i;
/** Such a variable says where a secret is, and is not one. */
const PLACE_NAME = /_(?:FILE|PATH|DIR|SOCK)$|^GOPRIVATE$/i;
const URL_PASSWORD = /:\/\/[^/:@\s]*:([^/@\s]+)@/;
/** Masking a shorter value would blot out ordinary output. */
const MIN_SECRET_LENGTH = 4;

/** Reading `process.env` is slow, and it does not change. */
const HUB_VARIABLES = new Map(Object.entries(process.env as Environment));
/** They are masked even where a run is not given them, since it may come by them in another way. */
const HUB_SECRETS = [...HUB_VARIABLES].flatMap(([name, value]) => secretsOf(name, value));

/** The variables that an entry names in `env` and in preflight, with their values. */
export function namedVariables({ env, preflight }: Execution): Map<string, string | undefined> {
  const checked = preflight.filter((check) => check.kind === 'environment');
  const named = new Map<string, string | undefined>();
  for (const entry of [...checked.map((check) => check.ref?.split('=')[0] ?? ''), ...env]) {
    const [name = '', ...value] = entry.split('=');
    named.set(name, value.length > 0 ? value.join('=') : HUB_VARIABLES.get(name));
  }
  return named;
}

export function environmentFor(execution: Execution): Environment & { PATH: string } {
  return environmentWith(namedVariables(execution));
}

export function secretsIn(environment: Environment): string[] {
  const own = Object.entries(environment).flatMap(([name, value]) => secretsOf(name, value));
  return [...new Set([...HUB_SECRETS, ...own])];
}

function secretsOf(name: string, value: string): string[] {
  const isSecret = SECRET_NAME.test(name) && !PLACE_NAME.test(name);
  // A key of several lines is often printed with other line ends.
  const parts = isSecret ? [value.trim(), ...value.split(/\r?\n/)] : [];
  const password = URL_PASSWORD.exec(value)?.[1] ?? '';
  return [...parts, password].filter(
    (part) => part.trim().length >= MIN_SECRET_LENGTH && !/^(?:true|false)$/i.test(part),
  );
}
