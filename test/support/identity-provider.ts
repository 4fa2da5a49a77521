/** A real OpenID provider on loopback. Its development form signs in whoever names themselves. */
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from 'jose';
import Provider from 'oidc-provider';
import { afterAll } from 'vitest';
import { scopes } from '../../packages/core/src/scopes.ts';

export const CLIENT_SECRET = 'a secret: with+odd/characters';
const MACHINE = { grant_types: ['client_credentials'], response_types: [], redirect_uris: [] };

export class IdentityProvider {
  issuer = '';
  /** The dashboard's, which is known once the hub has a port. */
  redirectUri = 'http://127.0.0.1/unused';
  /** For the tokens that it issues next. */
  format: 'jwt' | 'opaque' = 'jwt';
  lifetimeSeconds = 600;
  isDown = false;
  introspections = 0;
  private handler: RequestListener | undefined;
  private key: { kid: string; privateKey: CryptoKey } | undefined;
  private readonly server = createServer((request, response) => {
    if (request.url?.endsWith('/introspection')) this.introspections++;
    if (this.isDown) request.socket.destroy();
    else this.handler?.(request, response);
  });

  static async start(): Promise<IdentityProvider> {
    const provider = new IdentityProvider();
    afterAll(() => void provider.server.close().closeAllConnections());
    await once(provider.server.listen(0, '127.0.0.1'), 'listening');
    provider.issuer = `http://127.0.0.1:${(provider.server.address() as AddressInfo).port}`;
    await provider.restartWithNewKey();
    return provider;
  }

  async restartWithNewKey(): Promise<void> {
    const { privateKey } = await generateKeyPair('RS256', { extractable: true });
    this.key = { kid: crypto.randomUUID(), privateKey };
    const clients = [
      ...['agent', 'stranger', 'hub'].map((client_id) => ({ client_id, ...MACHINE })),
      { client_id: 'dashboard', redirect_uris: [this.redirectUri] },
    ];
    this.handler = new Provider(this.issuer, {
      jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: this.key.kid }] },
      cookies: { keys: ['test'] },
      clients: clients.map((client) => ({ ...client, client_secret: CLIENT_SECRET })),
      scopes: ['openid', ...scopes],
      claims: { email: ['email', 'email_verified'], profile: ['groups'] },
      pkce: { required: () => true },
      ttl: {
        ClientCredentials: () => this.lifetimeSeconds,
        Interaction: 60,
        Session: 60,
        Grant: 60,
        AccessToken: 60,
        IdToken: 60,
      },
      findAccount: (_context, accountId) => ({
        accountId,
        claims: () => ({
          sub: accountId,
          email: `${accountId.replace('unverified-', '')}@example.com`,
          email_verified: !accountId.startsWith('unverified-'),
          groups: accountId === 'developer' ? ['api-developers'] : [],
        }),
      }),
      features: {
        clientCredentials: { enabled: true },
        revocation: { enabled: true },
        introspection: { enabled: true, allowedPolicy: () => true },
        resourceIndicators: {
          getResourceServerInfo: (_context, audience) => ({
            scope: scopes.join(' '),
            audience,
            accessTokenFormat: this.format,
          }),
        },
      },
    }).callback();
  }

  async issue(resource: string, scope = 'hub.read', client = 'agent'): Promise<string> {
    const response = await this.post(
      '/token',
      { grant_type: 'client_credentials', resource, scope },
      client,
    );
    return (await response.json()).access_token;
  }

  post(route: string, form: Record<string, string>, client = 'agent'): Promise<Response> {
    const authorization = `Basic ${btoa(`${client}:${encodeURIComponent(CLIENT_SECRET)}`)}`;
    return fetch(`${this.issuer}${route}`, {
      method: 'POST',
      headers: { authorization },
      body: new URLSearchParams(form),
    });
  }

  /** A token that the provider would never issue, with its key or with another. */
  sign(claims: JWTPayload, key = this.key?.privateKey): Promise<string> {
    const usual = {
      iss: this.issuer,
      sub: 'agent',
      scope: 'hub.read',
      exp: Math.floor(Date.now() / 1000) + 600,
    };
    return new SignJWT({ ...usual, ...claims })
      .setProtectedHeader({ alg: 'RS256', kid: this.key?.kid })
      .sign(key as CryptoKey);
  }
}
