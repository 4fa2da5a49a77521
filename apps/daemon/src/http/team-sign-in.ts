/** Signs a person in through the team's OpenID provider, with PKCE, and lets in those on the allow-list. */
import { createHash } from 'node:crypto';
import oauth2, { type OAuth2Namespace } from '@fastify/oauth2';
import { HubError, messageOf, preview } from '@repohub/core';
import Fastify, { type FastifyReply, type FastifyRequest } from 'fastify';
import { idOfOutsider, type Principal, repositoriesNamed } from '../auth/principal.ts';
import { askProvider, type Claims, outage, Provider } from '../auth/provider.ts';
import type { ProjectRegistry } from '../projects/project-registry.ts';
import type { SignInSettings } from '../settings/access-settings.ts';

const TIME_LIMIT_MS = 10_000;
const ATTEMPT_SECONDS = 600;

export class TeamSignIn {
  private readonly provider: Provider;
  private flow: OAuth2Namespace | undefined;

  constructor(
    private readonly settings: SignInSettings,
    private readonly registry: ProjectRegistry,
    private readonly callbackUrl: () => string,
  ) {
    this.provider = new Provider(settings.issuer);
  }

  /** Gives the provider's page to go to. */
  async begin(request: FastifyRequest, reply: FastifyReply): Promise<string> {
    const url = new URL(await (await this.flowNow()).generateAuthorizationUri(request, reply));
    url.searchParams.set('nonce', nonceFor(url.searchParams.get('state')));
    return url.href;
  }

  async finish(request: FastifyRequest, reply: FastifyReply): Promise<Principal> {
    const {
      state,
      error,
      iss = this.settings.issuer,
    } = request.query as Record<string, string | undefined>;
    if (error || iss !== this.settings.issuer) throw refused('The provider did not sign you in.');
    const { token } = await (await this.flowNow())
      .getAccessTokenFromAuthorizationCodeFlow(request, reply)
      .catch((failure) => {
        // The library's HTTP client reports a failure to connect as a server's error.
        throw failure.output?.statusCode >= 500
          ? outage(messageOf(failure))
          : refused('The sign-in has expired, or began in another browser.');
      });

    const { id: clientId } = this.settings.client;
    const claims = await this.provider.verify(token.id_token ?? '', clientId);
    if (claims.nonce !== nonceFor(state) || !claims.sub || (claims.azp ?? clientId) !== clientId) {
      throw refused("The provider's answer is not for this sign-in.");
    }
    const info = await this.userInfo(token.access_token, claims.sub);
    return this.principalOf({ ...info, ...claims });
  }

  /** Made on first use, so that a provider that is down keeps only its sign-in from working, and not the hub from starting. */
  private async flowNow(): Promise<OAuth2Namespace> {
    if (this.flow) return this.flow;
    const authorize = new URL(await this.provider.endpoint('authorization_endpoint'));
    const token = new URL(await this.provider.endpoint('token_endpoint'));
    const auth = {
      authorizeHost: authorize.origin,
      authorizePath: authorize.pathname,
      tokenHost: token.origin,
      tokenPath: `${token.pathname}${token.search}`,
    };
    const holder = Fastify();
    await holder.register(oauth2, {
      name: 'flow',
      scope: this.settings.scopes,
      credentials: { client: this.settings.client, auth, http: { timeout: TIME_LIMIT_MS } },
      callbackUri: this.callbackUrl(),
      callbackUriParams: Object.fromEntries(authorize.searchParams),
      pkce: 'S256',
      cookie: { path: '/', maxAge: ATTEMPT_SECONDS },
      hostPrefixedCookies: this.callbackUrl().startsWith('https:'),
    });
    this.flow = holder.getDecorator<OAuth2Namespace>('flow');
    return this.flow;
  }

  /** Many providers give the address and the groups only here. */
  private async userInfo(accessToken: string, subject: string): Promise<Claims> {
    const isNeeded = this.settings.people.some((person) => !person.subject);
    if (!isNeeded || !(await this.provider.has('userinfo_endpoint'))) return {};
    const headers = { authorization: `Bearer ${accessToken}` };
    const info = await askProvider(await this.provider.endpoint('userinfo_endpoint'), { headers });
    return info.sub === subject ? info : {};
  }

  /** The first entry that fits decides. An address counts only if the provider has verified it. */
  private principalOf(claims: Claims): Principal {
    const { issuer, people, groupsClaim } = this.settings;
    const subject = String(claims.sub);
    const isVerified = String(claims.email_verified) === 'true' && typeof claims.email === 'string';
    const email = isVerified ? String(claims.email).toLowerCase() : undefined;
    const groups = [claims[groupsClaim]].flat();
    const person = people.find(
      (each) =>
        each.subject === subject ||
        (email && each.email?.toLowerCase() === email) ||
        (each.group && groups.includes(each.group)),
    );
    const name = preview(email ?? subject, 100);
    if (!person) {
      const advice =
        !email && people.some((each) => each.email)
          ? 'The provider did not confirm an address with email_verified, which Entra ID never sends, ' +
            'so no email entry can match. Ask its operator to list that subject, or a group of yours.'
          : 'Ask its operator.';
      throw new HubError(
        'permission_denied',
        `${name} is not on this hub's list of people. ${advice}`,
      );
    }
    return {
      id: idOfOutsider(issuer, subject),
      name: `person:${name}`,
      scopes: person.scopes,
      repositoryIds: repositoriesNamed(person.projects, this.registry),
    };
  }
}

/** The state is random and tied to this browser by a cookie, so the ID token is too. */
function nonceFor(state: unknown): string {
  return createHash('sha256').update(`nonce ${state}`).digest('base64url');
}

function refused(message: string): HubError {
  return new HubError('unauthenticated', `${message} Try again.`);
}
