import { HubError } from '@repohub/core';
import { DEFAULT_HUB_URL, isLoopback } from '@repohub/core/hub';
import type { Profile } from './profile.ts';

const DEFAULT_LISTEN = new URL(DEFAULT_HUB_URL).host;

export type NetworkSettings = ReturnType<typeof resolveNetwork>;

export function resolveNetwork(port: number | undefined, profile: Profile) {
  const { listen = DEFAULT_LISTEN, tls, trusted_proxies: trustedProxies = [] } = profile;
  const [, host, listedPort] = /^\[?(.*?)\]?:(\d{1,5})$/.exec(listen) ?? [];
  if (host === undefined || Number(listedPort) > 65_535) {
    throw new HubError(
      'invalid_argument',
      `listen must look like ${DEFAULT_LISTEN}, not "${listen}".`,
    );
  }
  if (!isLoopback(host) && !tls && trustedProxies.length === 0) {
    throw new HubError(
      'invalid_argument',
      `listen is ${listen}, which is not a loopback address, so tokens would cross the network in the clear. ` +
        'Give the profile tls, or name the proxy that adds it in trusted_proxies.',
    );
  }
  return {
    host: host || '0.0.0.0',
    port: port ?? Number(listedPort),
    /** Where MCP is served, besides `/mcp`. */
    endpoint: profile.endpoint ?? '/mcp',
    /** The MCP URL as clients know it, where that is not the address listened on. */
    publicUrl: profile.resource_uri,
    /** The port of a plain listener on loopback, for local programs that cannot use the main listener. */
    localPort: profile.local_port ?? 0,
    tls: tls && { certFile: tls.cert_file, keyFile: tls.key_file },
    trustedProxies,
    allowedHosts: profile.allowed_hosts ?? [],
    allowedOrigins: profile.allowed_origins ?? [],
  };
}

/** Whether anyone but this machine's own programs is meant to reach it. */
export function isExposed({ host, tls, trustedProxies }: NetworkSettings): boolean {
  return !isLoopback(host) || tls !== undefined || trustedProxies.length > 0;
}
