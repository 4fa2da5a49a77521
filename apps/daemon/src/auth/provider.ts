/**
 * The hub's client for an OAuth or OpenID provider. Any failure to reach it is an outage, and lets
 * no one in.
 */
import { HubError, isRecord, messageOf, parsedOrUndefined } from '@repohub/core';
import {
  createRemoteJWKSet,
  customFetch,
  errors,
  type JWTPayload,
  type JWTVerifyGetKey,
  jwtVerify,
} from 'jose';
import { LRUCache } from 'lru-cache';
import { isSafeUrl } from '../settings/profile.ts';

const TIME_LIMIT_MS = 10_000;
const MAX_REPLY_BYTES = 256 * 1024;
const METADATA_LIFETIME_MS = 3_600_000;
/** A key that the provider has withdrawn is trusted for at most this long. */
const KEYS_LIFETIME_MS = 300_000;
/** An unknown key makes the hub look again, but not more often than this. */
const KEYS_COOLDOWN_MS = 250;
const CLOCK_SKEW_SECONDS = 30;

export type Claims = Record<string, unknown>;
type ProviderAnswer = { status: number; body: string };
type Endpoint =
  | 'jwks_uri'
  | 'introspection_endpoint'
  | 'authorization_endpoint'
  | 'token_endpoint'
  | 'userinfo_endpoint';

export class Provider {
  private readonly metadata = new LRUCache<string, Claims>({
    max: 1,
    ttl: METADATA_LIFETIME_MS,
    fetchMethod: () => this.discover(),
  });
  private keys: { url: string; find: JWTVerifyGetKey } | undefined;

  constructor(readonly issuer: string) {}

  async has(name: Endpoint): Promise<boolean> {
    return name in (await this.metadata.forceFetch(''));
  }

  async endpoint(name: Endpoint): Promise<string> {
    const url = (await this.metadata.forceFetch(''))[name];
    if (typeof url === 'string' && isSafeUrl(url)) return url;
    throw outage(`${this.issuer} has no usable ${name}`);
  }

  /** Checks the signature, issuer, audience and expiry. A token that fails is `unauthenticated`. */
  async verify(token: string, audience: string): Promise<JWTPayload> {
    const url = await this.endpoint('jwks_uri');
    if (this.keys?.url !== url) this.keys = { url, find: keysAt(url) };
    try {
      const expected = {
        issuer: this.issuer,
        audience,
        requiredClaims: ['exp'],
        clockTolerance: CLOCK_SKEW_SECONDS,
      };
      const { payload } = await jwtVerify(token, this.keys.find, expected);
      // The tolerance is only for a token that seems to come from the future. An expired one gets
      // none.
      if ((payload.exp as number) * 1000 > Date.now()) return payload;
    } catch (error) {
      if (error instanceof HubError) throw error;
      if (error instanceof errors.JWKSInvalid) throw outage(`${url} holds no key set`);
      throw invalidToken(messageOf(error));
    }
    throw invalidToken('it has expired');
  }

  private async discover(): Promise<Claims> {
    const { origin, pathname } = new URL(this.issuer);
    const folder = pathname.replace(/\/$/, '');
    const openId = `${origin}${folder}/.well-known/openid-configuration`;
    const answer = await fetchAnswer(openId);
    const isOnlyOAuth = answer.status >= 400 && answer.status < 500;
    const metadata = isOnlyOAuth
      ? await askProvider(`${origin}/.well-known/oauth-authorization-server${folder}`)
      : claimsIn(answer, openId);
    if (metadata.issuer === this.issuer) return metadata;
    throw outage(`${this.issuer} calls itself ${JSON.stringify(metadata.issuer)}`);
  }
}

/** Gives the JSON object that a provider answers with. */
export async function askProvider(url: string, request: RequestInit = {}): Promise<Claims> {
  return claimsIn(await fetchAnswer(url, request), url);
}

async function fetchAnswer(url: string, request: RequestInit = {}): Promise<ProviderAnswer> {
  try {
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    const response = await fetch(url, { ...request, redirect: 'error', signal });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) throw new Error('its answer is over 256 KiB');
      chunks.push(chunk);
    }
    return { status: response.status, body: Buffer.concat(chunks).toString() };
  } catch (error) {
    throw outage(`${url}: ${messageOf((error as Error).cause ?? error)}`);
  }
}

function claimsIn({ status, body }: ProviderAnswer, url: string): Claims {
  if (status !== 200) throw outage(`${url}: answered ${status}`);
  const value = parsedOrUndefined(body);
  if (isRecord(value)) return value;
  throw outage(`${url}: its answer is no JSON object`);
}

export function invalidToken(reason: string): HubError {
  return new HubError('unauthenticated', `The token is not valid here: ${reason}.`);
}

/** The cause goes only to the log. */
export function outage(cause: string): HubError {
  const message =
    "The hub cannot reach its identity provider, so it lets no one in by it. Try again shortly; the hub's log has the cause.";
  return new HubError('backend_unavailable', message, undefined, cause);
}

function keysAt(url: string): JWTVerifyGetKey {
  return createRemoteJWKSet(new URL(url), {
    cacheMaxAge: KEYS_LIFETIME_MS,
    cooldownDuration: KEYS_COOLDOWN_MS,
    [customFetch]: async () => Response.json(await askProvider(url)),
  });
}
