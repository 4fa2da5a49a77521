import { BlockList, isIPv6 } from 'node:net';
import { HubError } from '@repohub/core';
import type { FastifyRequest } from 'fastify';
import type { NetworkSettings } from '../settings/network-settings.ts';

type Hook = (request: FastifyRequest) => Promise<void>;

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const LOOPBACK_RANGES = ['127.0.0.0/8', '::1'];
/** The probes take no token, and an orchestrator calls them directly. */
const PROBES = ['/healthz', '/readyz'];

/** Stops web pages from reaching the hub, whether directly or by pointing their own name at it. */
export function createOriginGuard(network: NetworkSettings): Hook {
  const { host: ownHost, publicUrl, allowedHosts, allowedOrigins } = network;
  const ownNames = [...LOOPBACK_NAMES, isIPv6(ownHost) ? `[${ownHost}]` : ownHost].filter(
    (name) => name !== '0.0.0.0' && name !== '[::]',
  );
  const published = publicUrl ? [new URL(publicUrl)] : [];
  const hostNames = [...ownNames, ...allowedHosts, ...published.map((url) => url.hostname)];
  const originNames = [...allowedOrigins, ...published.map((url) => url.origin)];
  const hosts = new Set(hostNames.map((host) => host.toLowerCase()));
  const origins = new Set(originNames.map((origin) => origin.toLowerCase().replace(/\/$/, '')));

  return async ({ headers, socket }) => {
    const host = headers.host?.toLowerCase() ?? '';
    const name = host.replace(/:\d+$/, '');
    // DNS rebinding needs a name, so a Host that is this socket's own address is safe.
    const isOwnAddress =
      name.replace(/^\[|\]$/g, '') === socket.localAddress?.replace(/^::ffff:/, '');
    if (!hosts.has(host) && !hosts.has(name) && !isOwnAddress) {
      throw new HubError('permission_denied', "This Host is not in the profile's allowed_hosts.");
    }
    const origin = headers.origin?.toLowerCase();
    if (origin === undefined || origins.has(origin)) return;
    const scheme = 'encrypted' in socket ? 'https' : 'http';
    if (!ownNames.some((own) => origin === `${scheme}://${own}:${socket.localPort}`)) {
      throw new HubError(
        'permission_denied',
        "This Origin is not in the profile's allowed_origins.",
      );
    }
  };
}

/** Without TLS of its own, the hub talks only to this machine and to the declared proxies. */
export function createPeerGuard({ trustedProxies }: NetworkSettings): Hook {
  const isExpected = addressTest([...LOOPBACK_RANGES, ...trustedProxies]);
  return async ({ socket, routeOptions }) => {
    if (isExpected(socket.remoteAddress) || PROBES.includes(routeOptions.url ?? '')) return;
    throw new HubError(
      'permission_denied',
      "This connection is not encrypted, and comes from none of the profile's trusted_proxies.",
    );
  };
}

export function addressTest(ranges: string[]): (address: string | undefined) => boolean {
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const range of ranges) {
    const [address = '', bits] = range.split('/');
    if (bits) list.addSubnet(address, Number(bits), familyOf(address));
    else list.addAddress(address, familyOf(address));
  }
  return (address = '') => list.check(address, familyOf(address));
}
