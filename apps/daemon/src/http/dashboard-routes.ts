/** The dashboard's pages, sign-ins and API. No bearer token opens any of it. */
import { readFileSync } from 'node:fs';
import cookie from '@fastify/cookie';
import helmet from '@fastify/helmet';
import { HubError } from '@repohub/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import type { Principal } from '../auth/principal.ts';
import { hasKey } from '../auth/sign-ins.ts';
import { dashboardApi } from '../dashboard/dashboard-operations.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import { toFailure } from '../dispatch/tool-result.ts';
import type { Services } from '../services.ts';
import type { SignInSettings } from '../settings/access-settings.ts';
import type { FailureLimit } from './authentication.ts';
import { APP_PAGE, signInPage } from './dashboard-pages.ts';
import { statusOf } from './http-errors.ts';
import { plainCaller, registerOperations } from './operation-routes.ts';

const HTML = 'text/html; charset=utf-8';
const ASSETS = {
  'app.js': 'text/javascript',
  'signed-out.js': 'text/javascript',
  'app.css': 'text/css',
  'icon.svg': 'image/svg+xml',
};
const OWN = ["'self'"];
const NONE = ["'none'"];
const CONTENT_POLICY = {
  defaultSrc: NONE,
  scriptSrc: OWN,
  styleSrc: OWN,
  imgSrc: OWN,
  connectSrc: OWN,
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
  requireTrustedTypesFor: ["'script'"],
};

export interface DashboardParts {
  services: Services;
  dispatcher: Dispatcher;
  failures: FailureLimit;
  signIn: SignInSettings | undefined;
  sessionMs: number;
  /** Adds the limits that hold for every caller, once it is known. */
  admit(scope: FastifyInstance): void;
  publicUrl(): string;
  log: Logger;
}

export async function registerDashboard(
  app: FastifyInstance,
  parts: DashboardParts,
): Promise<void> {
  parts.services.signIns.isServed = true;
  await app.register(async (dashboard) => {
    await dashboard.register(cookie);
    await dashboard.register(helmet, {
      contentSecurityPolicy: { useDefaults: false, directives: CONTENT_POLICY },
      xFrameOptions: { action: 'deny' },
      // It would bind every other port of the host, which is the operator's to decide.
      strictTransportSecurity: false,
    });
    dashboard.addHook(
      'onRequest',
      async (_request, reply) => void reply.header('cache-control', 'no-store'),
    );

    for (const [name, type] of Object.entries(ASSETS)) {
      const file = new URL(`./dashboard/${name}`, import.meta.url);
      dashboard.get(`/dashboard/assets/${name}`, (_request, reply) =>
        reply.type(`${type}; charset=utf-8`).send(readFileSync(file)),
      );
    }
    await dashboard.register((pages) => registerPages(pages, parts));
    await dashboard.register(async (api) => registerApi(api, parts));
  });
}

async function registerPages(pages: FastifyInstance, parts: DashboardParts): Promise<void> {
  const { services, failures, signIn, log } = parts;
  const { signIns, activity, projects } = services;
  const signInAgain = (reply: FastifyReply, status: number, problem?: string): FastifyReply =>
    reply
      .status(status)
      .type(HTML)
      .send(signInPage(signIn !== undefined, problem));
  pages.setErrorHandler((error, _request, reply) => {
    const failure = toFailure(error, log);
    return signInAgain(reply, statusOf(failure.code), failure.message);
  });

  function enter(
    request: FastifyRequest,
    reply: FastifyReply,
    principal: Principal,
    action: string,
  ): FastifyReply {
    const session = signIns.open(principal, parts.sessionMs);
    activity.audit.record({
      kind: 'access',
      who: principal.name,
      address: request.ip,
      action,
      outcome: 'ok',
    });
    // A fragment is sent to no server. The page takes the key from it.
    return reply
      .setCookie(cookieName(request), session.cookie, cookieOptions(request))
      .redirect(`/#key=${session.key}`, 303);
  }

  pages.get('/', (request, reply) =>
    signIns.find(request.cookies[cookieName(request)])
      ? reply.type(HTML).send(APP_PAGE)
      : signInAgain(reply, 401),
  );
  for (const guess of ['/dashboard', '/dashboard/'])
    pages.get(guess, (_request, reply) => reply.redirect('/'));
  pages.get('/dashboard/signed-out', (_request, reply) => signInAgain(reply, 200));
  // A HEAD, as from a link's preview, must not use the link up.
  pages.get<{ Querystring: { code?: string } }>(
    '/dashboard/enter',
    { exposeHeadRoute: false },
    async (request, reply) => {
      const principal =
        signIns.spendLink(String(request.query.code)) ??
        (await failures.attempt(request, reply, async () => {
          throw new HubError('unauthenticated', 'That link has been used, or has expired.');
        }));
      return enter(request, reply, principal, 'sign_in.link');
    },
  );

  if (!signIn) return;
  const { TeamSignIn } = await import('./team-sign-in.ts');
  const callbackUrl = (): string => new URL('/dashboard/callback', parts.publicUrl()).href;
  const team = new TeamSignIn(signIn, projects.registry, callbackUrl);
  pages.get('/dashboard/login', async (request, reply) => {
    const home = new URL('/dashboard/login?moved', parts.publicUrl());
    // The attempt's cookies must be set for the name that the provider will return to.
    const isElsewhere = request.host !== home.host && !request.url.endsWith('?moved');
    return reply.redirect(isElsewhere ? home.href : await team.begin(request, reply));
  });
  pages.get('/dashboard/callback', { exposeHeadRoute: false }, async (request, reply) => {
    const principal = await failures.attempt(request, reply, () => team.finish(request, reply));
    return enter(request, reply, principal, 'sign_in.provider');
  });
}

function registerApi(api: FastifyInstance, { services, dispatcher, admit }: DashboardParts): void {
  const { signIns } = services;
  api.addHook('onRequest', async (request) => {
    const session = signIns.find(request.cookies[cookieName(request)]);
    if (!session)
      throw new HubError('unauthenticated', 'Sign in to the dashboard. No token opens it.');
    // Another site can make a browser send the cookie, but not this header.
    if (!hasKey(session, request.headers['x-csrf-token'])) {
      throw new HubError(
        'permission_denied',
        "The request lacks the page's own key. Sign in again.",
        { sign_in: true },
      );
    }
    request.principal = session.principal;
  });
  admit(api);

  api.post('/dashboard/api/sign-out', async (request, reply) => {
    signIns.close(request.cookies[cookieName(request)] ?? '');
    return reply.clearCookie(cookieName(request), cookieOptions(request)).send({});
  });
  registerOperations(api, dashboardApi, services.activity.audit, (request, reply) => ({
    services,
    dispatcher,
    caller: plainCaller(request, reply),
  }));
}

/** Two hubs on one host share their cookies, so the name has the port. */
function cookieName({ protocol, port }: FastifyRequest): string {
  return `${protocol === 'https' ? '__Host-' : ''}repohub-${port ?? 'session'}`;
}

function cookieOptions({ protocol }: FastifyRequest): Parameters<FastifyReply['setCookie']>[2] {
  return { path: '/', httpOnly: true, sameSite: 'lax', secure: protocol === 'https' };
}
