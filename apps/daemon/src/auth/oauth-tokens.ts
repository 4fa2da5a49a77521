/** Access tokens that a provider issued: JWTs by their signature, and others by introspection. */
import { HubError, preview, type Scope, sha256Hex } from '@repohub/core';
import { decodeJwt } from 'jose';
import { LRUCache } from 'lru-cache';
import type { OAuthClient, OAuthSettings } from '../settings/access-settings.ts';
import { scopeNamed, splitQualified } from '../settings/scope-names.ts';
import { idOfOutsider, type Principal, type ProjectNames, repositoriesNamed } from './principal.ts';
import { askProvider, type Claims, invalidToken, Provider } from './provider.ts';

const MAX_REMEMBERED = 10_000;

export class OAuthTokens {
  private readonly providers: Provider[];
  /** The key is a token's hash. Calls that arrive together share one check. */
  private readonly verified = new LRUCache<string, Claims, string>({
    max: MAX_REMEMBERED,
    ttl: 1,
    ignoreFetchAbort: true,
    fetchMethod: async (_hash, _stale, { context: token, options }) => {
      const claims = await this.claimsOf(token);
      const leftMs = Number(claims.exp) * 1000 - Date.now();
      options.ttl = Math.max(1, Math.floor(Math.min(this.settings.cacheMs, leftMs)));
      return claims;
    },
  });

  constructor(
    private readonly settings: OAuthSettings,
    private readonly registry: ProjectNames,
    /** The hub's own URL, which is known only once it listens. */
    private readonly resource: () => string,
  ) {
    this.providers = settings.issuers.map((issuer) => new Provider(issuer));
  }

  /** Looks only in the cache, and never asks the provider. */
  remembered(token: string): Principal | undefined {
    const claims = this.verified.get(sha256Hex(token));
    return claims && this.principalOf(claims);
  }

  async authenticate(token: string): Promise<Principal> {
    return this.principalOf(await this.verified.forceFetch(sha256Hex(token), { context: token }));
  }

  private get audience(): string {
    return this.settings.audience ?? this.resource();
  }

  private async claimsOf(token: string): Promise<Claims> {
    const { client, introspectsAll } = this.settings;
    const issuer = introspectsAll ? undefined : issuerClaimedBy(token);
    if (issuer === undefined) {
      if (client) return this.introspect(token, client);
      throw invalidToken('it is no JWT, and the hub has no client with which to introspect it');
    }
    const provider = this.providers.find((each) => each.issuer === issuer);
    if (provider) return provider.verify(token, this.audience);
    throw invalidToken("its issuer is not among the hub's authorization servers");
  }

  /** An opaque token does not say whose it is, so only the first provider is shown it. */
  private async introspect(token: string, { id, secret }: OAuthClient): Promise<Claims> {
    const provider = this.providers[0] as Provider;
    const url =
      this.settings.introspectionUrl ?? (await provider.endpoint('introspection_endpoint'));
    const credentials = btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`);
    const claims = await askProvider(url, {
      method: 'POST',
      headers: { authorization: `Basic ${credentials}`, accept: 'application/json' },
      body: new URLSearchParams({ token, token_type_hint: 'access_token' }),
    });
    const { active, exp, nbf, aud, resource, iss = provider.issuer } = claims;
    if (active !== true) throw invalidToken('the provider says that it is not active');
    if (typeof exp !== 'number' || exp * 1000 <= Date.now())
      throw invalidToken('it has expired, or has no end');
    if (Number(nbf) * 1000 > Date.now() + 30_000) throw invalidToken('it is not valid yet');
    if (![aud, resource].flat().includes(this.audience))
      throw invalidToken(`its audience is not ${this.audience}`);
    if (!this.settings.issuers.includes(String(iss))) throw invalidToken('it has another issuer');
    return { ...claims, iss };
  }

  /** A scope that is qualified with another resource is not one of the hub's. */
  private scopeClaimedBy(given: string): Scope | undefined {
    const { resource, name } = splitQualified(given);
    const isOurs =
      ['', this.audience, `api://${this.audience}`].includes(resource) ||
      [...this.settings.qualifiedNames.values()].includes(given);
    return isOurs ? scopeNamed(name) : undefined;
  }

  private principalOf(claims: Claims): Principal {
    const { iss, sub, client_id, scope, scp, roles, cnf } = claims;
    // A client that acts for itself may have no subject.
    const subject = sub ?? client_id;
    if (typeof subject !== 'string' || subject === '') throw invalidToken('it names no subject');
    if (cnf !== undefined)
      throw invalidToken('it is bound to a key, and the hub takes only bearer tokens');

    const { subjects, scopes: usual } = this.settings;
    const allowance = subjects ? subjects.get(subject) : { scopes: usual };
    if (!allowance)
      throw new HubError(
        'permission_denied',
        `The token's subject, ${JSON.stringify(preview(subject, 100))}, is not in the profile's auth.subjects.`,
      );
    // Entra ID puts what a client may do for itself in `roles`.
    const names = [scope, scp, roles].flat().filter((each) => typeof each === 'string');
    const claimed = names
      .flatMap((each) => each.split(' '))
      .map((name) => this.scopeClaimedBy(name));
    return {
      id: idOfOutsider(String(iss), subject),
      name: `oauth:${preview(subject, 100)}`,
      scopes: allowance.scopes.filter((allowed) => claimed.includes(allowed)),
      obtainable: allowance.scopes,
      repositoryIds: repositoriesNamed(allowance.projects, this.registry),
    };
  }
}

/**
 * The claim is not verified yet: it only chooses whose keys verify the token. It is undefined if
 * the token is not a JWT.
 */
function issuerClaimedBy(token: string): string | undefined {
  try {
    return String(decodeJwt(token).iss);
  } catch {
    return undefined;
  }
}
