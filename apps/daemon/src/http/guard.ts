import { HubError } from '@repohub/core';
import type { FastifyRequest } from 'fastify';
import type { Principal } from '../auth/principal.ts';
import type { TokenStore } from '../auth/token-store.ts';
import type { Settings } from '../settings/settings.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on every route but `/healthz`. */
    principal: Principal;
  }
}

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

/** Stops web pages from reaching the hub, whether directly or by pointing their own name at it. */
export function createOriginGuard(settings: Settings): (request: FastifyRequest) => Promise<void> {
  const ownNames = [...LOOPBACK_NAMES, settings.host];
  const hosts = new Set([...ownNames, ...settings.allowedHosts].map((host) => host.toLowerCase()));
  const origins = new Set(
    settings.allowedOrigins.map((origin) => origin.toLowerCase().replace(/\/$/, '')),
  );

  return async ({ headers, socket }) => {
    const host = headers.host?.toLowerCase() ?? '';
    if (!hosts.has(host) && !hosts.has(host.replace(/:\d+$/, ''))) {
      throw new HubError('permission_denied', "This Host is not in the profile's allowed_hosts.");
    }
    const origin = headers.origin?.toLowerCase();
    if (origin === undefined || origins.has(origin)) return;
    if (!ownNames.some((name) => origin === `http://${name}:${socket.localPort}`)) {
      throw new HubError(
        'permission_denied',
        "This Origin is not in the profile's allowed_origins.",
      );
    }
  };
}

export function createAuthenticator(
  tokens: TokenStore,
): (request: FastifyRequest) => Promise<void> {
  return async (request) => {
    const secret = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const principal = secret && tokens.authenticate(secret);
    if (!principal) {
      throw new HubError(
        'unauthenticated',
        'Send "Authorization: Bearer TOKEN" with a valid token, such as the one in the file ' +
          '"token" in the state directory.',
      );
    }
    request.principal = principal;
  };
}
