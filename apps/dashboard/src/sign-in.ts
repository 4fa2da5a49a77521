/** What the browser keeps of a sign-in: the session's key, and the page to come back to. */

const KEY_ITEM = 'repohub-key';
const RETURN_ITEM = 'repohub-return';
const RETURN_LIFETIME_MS = 3_600_000;

export function sessionKey(): string {
  return localStorage.getItem(KEY_ITEM) ?? '';
}

/** A sign-in ends in an address that has the session's key. */
export function finishSignIn(): void {
  const key = /^#key=([\w-]+)$/.exec(location.hash)?.[1];
  if (!key) return;
  localStorage.setItem(KEY_ITEM, key);
  const { hash = '#/', until = 0 } = JSON.parse(localStorage.getItem(RETURN_ITEM) ?? '{}');
  localStorage.removeItem(RETURN_ITEM);
  history.replaceState(null, '', `/${Date.now() < until ? hash : '#/'}`);
}

/** The next sign-in may well open in another tab, so the page is kept for all of them. */
export function returnHereAfterSignIn(): void {
  if (!location.hash.startsWith('#/')) return;
  const place = { hash: location.hash, until: Date.now() + RETURN_LIFETIME_MS };
  localStorage.setItem(RETURN_ITEM, JSON.stringify(place));
}

/** Without its key, the session's cookie opens no data. */
export function forgetSignIn(): void {
  localStorage.removeItem(KEY_ITEM);
}
