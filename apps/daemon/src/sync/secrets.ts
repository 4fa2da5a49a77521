/** Finds text that looks like a credential. Every quantifier is bounded, so a search takes linear time. */
import { TOKEN_PREFIX } from '../auth/token-store.ts';

const SHAPES: [what: string, shape: RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,24}PRIVATE KEY/],
  ['an AWS key', /\b(?:AKIA|ASIA)(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\b/],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40})/],
  ['a GitLab token', /\bglpat-[\w-]{20}/],
  [
    'a Slack token',
    /\bxox[abeprs]-\d[\w-]{16}|hooks\.slack\.com\/services\/T\w{6,16}\/B\w{6,16}\/\w{20}/,
  ],
  [
    'an API key',
    /\b(?:[rs]k_live_\w{20}|sk-(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[A-Z])[\w-]{32}|AIza[\w-]{35})/,
  ],
  ['a registry token', /\b(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40}|hf_[A-Za-z0-9]{34})/],
  ['a repohub token', new RegExp(`\\b${TOKEN_PREFIX}(?=[\\w-]{0,42}[A-Z])[\\w-]{43}(?![\\w-])`)],
  ['a signed token', /\beyJ[\w-]{10,400}\.eyJ[\w-]{10}/],
];

/** Each has the value as its group, which counts only if it could be a real one. */
const PLACES: [what: string, place: RegExp][] = [
  ['a password in a URL', /:\/\/[^\s/:@]{0,100}:([^\s/@]{3,200})@/g],
  ['an authorization header', /\b(?:Bearer|Basic) ([\w.~+/=-]{20,400})/g],
  [
    'a password or key',
    /(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private)[_ -]?key)["'`]?(?: {0,3}(?::=|=>|[:=]) {0,3}| is )["'`]?([^\s"'`,;]{6,200})/gi,
  ],
];

const STAND_IN = /^[$<{%[(*]|[()]|example|changeme|placeholder|your[_-]|x{4}|\.{3}|…/i;
const NAME_IN_CODE = /^[A-Z_]+\d{0,3}$|^[a-z_]\w*(?:\??\.[A-Za-z_]\w*)+\W?$/;
const COMMON_STAND_IN = /^(?:pass(?:word|wd)?|pwd|secret|token|test|postgres|root|admin|guest)$/i;

/** What the first secret in the text looks like. The value itself is never given. */
export function secretIn(text: string): string | undefined {
  const shaped = SHAPES.find(([, shape]) => shape.test(text));
  if (shaped) return shaped[0];
  return PLACES.find(([, place]) =>
    [...text.matchAll(place)].some(([whole, value = '']) =>
      couldBeReal(value, whole.startsWith('://')),
    ),
  )?.[0];
}

/** Beside a name such as `token`, a word without a digit is far more often prose or code. */
function couldBeReal(value: string, isInUrl: boolean): boolean {
  if (STAND_IN.test(value) || COMMON_STAND_IN.test(value) || NAME_IN_CODE.test(value)) return false;
  return isInUrl || (/\d/.test(value) && /[a-z]/i.test(value));
}
