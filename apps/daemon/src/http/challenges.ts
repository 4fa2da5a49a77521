/** What tells an OAuth client where to get a token, and for what: RFC 9728 and RFC 6750. */
import { HubError, type Scope } from '@repohub/core';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Principal } from '../auth/principal.ts';
import type { OAuthSettings } from '../settings/access-settings.ts';

const METADATA_PATH = '/.well-known/oauth-protected-resource';

export class Challenges {
  constructor(
    private readonly oauth: OAuthSettings | undefined,
    private readonly resource: () => string,
  ) {}

  /** `paths` are the paths at which MCP is served. Some clients ask for the metadata without a path. */
  registerMetadata(app: FastifyInstance, paths: string[]): void {
    const { oauth } = this;
    if (!oauth) return;
    for (const path of new Set(['', ...paths.map((each) => each.replace(/\/$/, ''))])) {
      app.get(`${METADATA_PATH}${path}`, async () => ({
        resource: this.resource(),
        resource_name: 'repohub',
        authorization_servers: oauth.issuers,
        scopes_supported: this.namesOf(oauth.scopes),
        bearer_methods_supported: ['header'],
      }));
    }
  }

  /** A request that sent no token gets no error code. */
  forToken(wasSent: boolean): string {
    if (!this.oauth) return 'Bearer realm="repohub"';
    return this.challenge({
      ...(wasSent && { error: 'invalid_token' }),
      scope: this.namesOf(this.oauth.scopes).join(' '),
    });
  }

  /**
   * Refuses with 403 if the provider could give a token with the scope. Otherwise the tool reports
   * the missing scope.
   */
  requireObtainable(
    scope: Scope | undefined,
    { scopes, obtainable = [] }: Principal,
    reply: FastifyReply,
  ): void {
    if (!scope || scopes.includes(scope) || !obtainable.includes(scope)) return;
    // The client asks for exactly these, and should not lose what it has.
    this.askFor([...scopes, scope], reply);
    throw new HubError(
      'permission_denied',
      `This needs the scope ${this.namesOf([scope])}. Get a token that has it from the authorization server.`,
    );
  }

  /** Refuses a token with no scope, which would otherwise get an empty tool list and no explanation. */
  requireSomeScope({ scopes, obtainable }: Principal, reply: FastifyReply): void {
    if (scopes.length > 0 || !obtainable) return;
    if (obtainable.length === 0)
      throw new HubError(
        'permission_denied',
        "The hub's profile gives this token's subject no scope.",
      );
    this.askFor(obtainable, reply);
    throw new HubError(
      'permission_denied',
      "None of the token's claims scope, scp and roles names a scope that it may have here. " +
        `Get one that has some of: ${this.namesOf(obtainable).join(', ')}.`,
    );
  }

  private askFor(scopes: Scope[], reply: FastifyReply): void {
    const scope = this.namesOf(scopes).join(' ');
    reply.header('www-authenticate', this.challenge({ error: 'insufficient_scope', scope }));
  }

  /** Gives the names by which a client must ask the provider for these scopes. */
  private namesOf(scopes: Scope[]): string[] {
    return scopes.map((scope) => this.oauth?.qualifiedNames.get(scope) ?? scope);
  }

  private challenge(parameters: Record<string, string>): string {
    const { origin, pathname } = new URL(this.resource());
    const resource_metadata = `${origin}${METADATA_PATH}${pathname.replace(/\/$/, '')}`;
    const pairs = Object.entries({ realm: 'repohub', ...parameters, resource_metadata });
    return `Bearer ${pairs.map(([name, value]) => `${name}="${value}"`).join(', ')}`;
  }
}
