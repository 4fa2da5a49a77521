/** Turns a request's bearer token into a principal, and slows down those who keep failing. */
import { HubError, hasCode } from '@repohub/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Activity } from '../activity/activity.ts';
import type { OAuthTokens } from '../auth/oauth-tokens.ts';
import type { Principal } from '../auth/principal.ts';
import { TOKEN_PREFIX, type TokenStore } from '../auth/token-store.ts';
import type { Challenges } from './challenges.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on every route that needs a token or a sign-in. */
    principal: Principal;
  }
}

/** Counts failed attempts by address. Many callers can share one, so it never stops a token that is known to be good. */
export class FailureLimit {
  private readonly limiter: ReturnType<FastifyInstance['createRateLimit']>;

  constructor(
    app: FastifyInstance,
    perMinute: number,
    private readonly activity: Activity,
  ) {
    this.limiter = app.createRateLimit({ max: perMinute, timeWindow: 60_000 });
  }

  /** Counts the attempt first, so that a burst cannot slip through, and takes that back if it was no failure. */
  async attempt<Result>(
    request: FastifyRequest,
    reply: FastifyReply,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const quota = await this.limiter(request);
    if (!quota.isAllowed && quota.isExceeded) {
      reply.header('retry-after', quota.ttlInSeconds);
      throw new HubError(
        'limit_exceeded',
        `Authentication from this address has failed too often. Retry in ${quota.ttlInSeconds} seconds.`,
      );
    }
    let isFailure = false;
    try {
      return await work();
    } catch (error) {
      isFailure = hasCode(error, 'unauthenticated') || hasCode(error, 'permission_denied');
      if (isFailure) this.activity.failedToAuthenticate(request.ip, (error as HubError).code);
      throw error;
    } finally {
      if (!isFailure) await this.limiter(request, { refund: true });
    }
  }
}

export function createAuthenticator(
  tokens: TokenStore,
  oauth: OAuthTokens | undefined,
  failures: FailureLimit,
  challenges: Challenges,
): (request: FastifyRequest, reply: FastifyReply) => Promise<void> {
  async function identify(secret: string | undefined): Promise<Principal> {
    // One of the hub's own tokens is never shown to a provider.
    if (secret && oauth && !secret.startsWith(TOKEN_PREFIX)) return oauth.authenticate(secret);
    const remedy = oauth
      ? 'from the authorization server that WWW-Authenticate leads to'
      : 'such as the one in the file "token" in the state directory';
    const cause = secret && tokens.hasExpired(secret) ? 'This token has expired. ' : '';
    throw new HubError(
      'unauthenticated',
      `${cause}Send "Authorization: Bearer TOKEN" with a valid token, ${remedy}.`,
    );
  }

  return async (request, reply) => {
    const secret = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const known = secret && (tokens.authenticate(secret) ?? oauth?.remembered(secret));
    try {
      request.principal = known || (await failures.attempt(request, reply, () => identify(secret)));
    } catch (error) {
      if (hasCode(error, 'unauthenticated'))
        reply.header('www-authenticate', challenges.forToken(secret !== undefined));
      throw error;
    }
    challenges.requireSomeScope(request.principal, reply);
  };
}
