import { readFileSync } from 'node:fs';
import { HubError, messageOf, type Scope } from '@repohub/core';
import type { Profile } from './profile.ts';
import { parseScope, splitQualified } from './scope-names.ts';

/** No provider's token may approve, export or administer, unless the profile says so. */
const USUAL_REMOTE_SCOPES: Scope[] = [
  'hub.read',
  'hub.records.write',
  'hub.reports.import',
  'hub.plan.write',
  'hub.run',
];
const TOKEN_BYTES = { least: 32, most: 4096 };

export interface OAuthClient {
  id: string;
  secret: string;
}

/** What an allow-list gives someone. Without `projects`, it holds for all. */
interface Allowance {
  scopes: Scope[];
  projects?: string[];
}

export type OAuthSettings = ReturnType<typeof oauthOf>;
export type SignInSettings = NonNullable<ReturnType<typeof signInOf>>;

export interface AccessSettings {
  fileToken: { secret: string; scopes: Scope[] } | undefined;
  oauth: OAuthSettings | undefined;
  /** Undefined when it is switched off. */
  dashboard: { sessionMs: number; signIn: SignInSettings | undefined } | undefined;
}

type Auth = NonNullable<Profile['auth']>;
type ClientKeys = Pick<Auth, Extract<keyof Auth, `client_${string}`>>;

/** Reads the secrets that the profile names, so only a hub that is starting calls it. */
export function resolveAccess({ auth, dashboard = {} }: Profile): AccessSettings {
  const sessionMs = (dashboard.session_hours ?? 12) * 3_600_000;
  return {
    fileToken: auth?.mode === 'local_token' ? fileTokenOf(auth) : undefined,
    oauth: auth && auth.mode !== 'local_token' ? oauthOf(auth) : undefined,
    dashboard: dashboard.enabled === false ? undefined : { sessionMs, signIn: signInOf(dashboard) },
  };
}

function fileTokenOf(auth: Auth): AccessSettings['fileToken'] {
  const { token_file, scopes, authorization_servers } = auth;
  if (authorization_servers) throw mistake('auth.authorization_servers needs the mode oauth');
  if (!token_file) return undefined;
  if (!scopes?.length) throw mistake('auth.token_file needs auth.scopes');
  const secret = readSecret(token_file, 'auth.token_file');
  const bytes = Buffer.byteLength(secret);
  if (bytes < TOKEN_BYTES.least || bytes > TOKEN_BYTES.most || /\s/.test(secret)) {
    throw mistake('auth.token_file must hold one word of 32 to 4,096 bytes');
  }
  return { secret, scopes: scopes.map(parseScope) };
}

function oauthOf(auth: Auth) {
  if (!auth.authorization_servers)
    throw mistake(`auth.mode ${auth.mode} needs auth.authorization_servers`);
  if (auth.token_file) throw mistake('auth.token_file needs the mode local_token');
  const client = clientOf(auth, 'auth');
  const introspectsAll = auth.mode === 'oauth_introspection';
  if (!client && (introspectsAll || auth.introspection_url))
    throw mistake("introspection needs the hub's client id and secret under auth");

  const qualifiedNames = new Map<Scope, string>();
  const unqualify = (given: string): Scope => {
    const { resource, name } = splitQualified(given);
    if (resource) qualifiedNames.set(parseScope(name), given);
    return parseScope(name);
  };
  const scopes = auth.scopes?.map(unqualify) ?? USUAL_REMOTE_SCOPES;
  const subjects = auth.subjects?.map(({ subject, projects, scopes: own }): [string, Allowance] => [
    subject,
    allowanceOf(own?.map(unqualify) ?? scopes, projects),
  ]);
  return {
    issuers: auth.authorization_servers,
    /** When this is set, even a JWT is sent to the provider for introspection. */
    introspectsAll,
    introspectionUrl: auth.introspection_url,
    /** Without it, only JWTs are accepted. */
    client,
    audience: auth.audience,
    /** The most that a token can have. */
    scopes,
    /** What the provider calls the scopes that the profile gives with a resource. */
    qualifiedNames,
    cacheMs: (auth.cache_seconds ?? 10) * 1000,
    /** Undefined if everyone whom the provider gives a token may call. */
    subjects: subjects && new Map(subjects),
  };
}

function signInOf({ oidc, people = [] }: NonNullable<Profile['dashboard']>) {
  if (!oidc && people.length === 0) return undefined;
  if (!oidc || people.length === 0)
    throw mistake('dashboard.oidc and dashboard.people need each other');
  const client = clientOf(oidc, 'dashboard.oidc');
  if (!client) throw mistake('dashboard.oidc needs a client id and secret');
  return {
    issuer: oidc.issuer,
    client,
    scopes: [...new Set(['openid', ...(oidc.scopes ?? ['email', 'profile'])])],
    groupsClaim: oidc.groups_claim ?? 'groups',
    people: people.map((person) => ({ ...person, ...allowanceOf(person.scopes, person.projects) })),
  };
}

function allowanceOf(names: string[], projects: string[] | undefined): Allowance {
  const scopes = names.map(parseScope);
  if (projects && scopes.includes('hub.admin'))
    throw mistake('hub.admin can lift any limit, so it cannot go with projects');
  return { scopes, projects };
}

function clientOf(keys: ClientKeys, section: string): OAuthClient | undefined {
  const variable = (name: string | undefined): string | undefined => {
    if (name && !process.env[name])
      throw mistake(`${section} names the variable ${name}, which is not set`);
    return name && process.env[name];
  };
  const id = keys.client_id ?? variable(keys.client_id_env);
  const file = keys.client_secret_file;
  const secret = file
    ? readSecret(file, `${section}.client_secret_file`)
    : variable(keys.client_secret_env);
  if (id && secret) return { id, secret };
  if (!id && !secret) return undefined;
  throw mistake(
    `${section} needs both client_id (or client_id_env) and client_secret_file (or client_secret_env)`,
  );
}

function readSecret(file: string, key: string): string {
  try {
    return new TextDecoder().decode(readFileSync(file)).trim();
  } catch (error) {
    throw mistake(`${key} cannot be read: ${messageOf(error)}`);
  }
}

function mistake(problem: string): HubError {
  return new HubError('invalid_argument', `In the profile, ${problem}.`);
}
