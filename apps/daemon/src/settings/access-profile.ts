/** The profile's keys for who may reach the hub. Those that RepoPlane's HTTP profile has keep their names. */
import { isIP } from 'node:net';
import { isLoopback } from '@repohub/core/hub';
import * as z from 'zod';

const text = z.string().min(1);
const texts = z.array(text).max(64);
const absolutePath = z.string().startsWith('/');

/** Tokens and keys travel over these URLs, so only loopback may use plain HTTP. */
const safeUrl = text.refine(isSafeUrl, 'must be an https URL, or an http one on loopback');

const addressRange = text.refine((given) => {
  const [address = '', bits = '0', extra] = given.split('/');
  const most = isIP(address) === 4 ? 32 : 128;
  return isIP(address) !== 0 && /^\d+$/.test(bits) && Number(bits) <= most && extra === undefined;
}, 'must be an IP address, or a range such as 10.0.0.0/8');

export function isSafeUrl(given: string): boolean {
  if (!URL.canParse(given)) return false;
  const { protocol, hostname, username } = new URL(given);
  return (
    username === '' && (protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname)))
  );
}

/** `location` reads a path that starts at the profile's folder. */
export function accessKeys(location: z.ZodType<string, string>) {
  const client = {
    client_id: text,
    client_id_env: text,
    client_secret_env: text,
    client_secret_file: location,
  };
  const person = z
    .strictObject({ subject: text, email: text, group: text, projects: texts.min(1) })
    .partial()
    .extend({ scopes: texts.min(1) })
    .refine(
      ({ subject, email, group }) => [subject, email, group].filter(Boolean).length === 1,
      'needs exactly one of subject, email and group',
    );
  return {
    endpoint: z.string().regex(/^(\/[\w.~-]+)+$/, 'must be a path, such as /mcp'),
    resource_uri: safeUrl,
    local_port: z.int().min(0).max(65_535),
    tls: z.strictObject({ cert_file: location, key_file: location }),
    trusted_proxies: z.array(addressRange).max(64),
    auth: z
      .strictObject({
        token_file: location,
        scopes: texts,
        authorization_servers: z.array(safeUrl).min(1).max(16),
        introspection_url: safeUrl,
        ...client,
        audience: text,
        cache_seconds: z.number().min(0).max(300),
        subjects: z
          .array(
            z.strictObject({
              subject: text,
              projects: texts.min(1).optional(),
              scopes: texts.optional(),
            }),
          )
          .max(1000),
      })
      .partial()
      .extend({ mode: z.enum(['local_token', 'oauth', 'oauth_introspection']) }),
    audit: z
      .strictObject({ retention_days: z.int().min(1).max(36_500), required: z.boolean() })
      .partial(),
    path_map: z
      .array(z.strictObject({ from: absolutePath, to: location, callers: texts.optional() }))
      .max(256),
    dashboard: z
      .strictObject({
        enabled: z.boolean(),
        session_hours: z.number().positive().max(720),
        oidc: z
          .strictObject({ ...client, scopes: texts, groups_claim: text })
          .partial()
          .extend({ issuer: safeUrl }),
        people: z.array(person).max(1000),
      })
      .partial(),
  };
}
