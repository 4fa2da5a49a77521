import { once } from 'node:events';
import { readFileSync, unwatchFile, watchFile } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createSecureContext, type Server as TlsServer } from 'node:tls';
import { HubError, messageOf, systemCode } from '@repohub/core';
import { isLoopback } from '@repohub/core/hub';
import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import type { NetworkSettings } from '../settings/network-settings.ts';

const CERTIFICATE_POLL_MS = 5000;
const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

type TlsFiles = NonNullable<NetworkSettings['tls']>;

export interface Listeners {
  /** The MCP URL at the address that is listened on. */
  url: string;
  /** Set where this machine's programs could not use `url`, for its certificate or its address. */
  localUrl: string | undefined;
  /** Closes every connection, and every listener but the main one, which Fastify closes. */
  close(): void;
}

export function readCertificate({ certFile, keyFile }: TlsFiles): { cert: Buffer; key: Buffer } {
  try {
    const pair = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
    createSecureContext(pair);
    return pair;
  } catch (error) {
    throw new HubError(
      'invalid_argument',
      `The profile's tls needs a certificate and its key, in PEM: ${messageOf(error)}`,
    );
  }
}

export async function listen(
  app: FastifyInstance,
  network: NetworkSettings,
  log: Logger,
): Promise<Listeners> {
  const { host, port, tls, endpoint, localPort } = network;
  await app.listen({ host, port }).catch(explainFailure(`${host}:${port}`, '--port'));
  const reachable = LOOPBACK_FOR[host] ?? host;
  const shown = reachable.includes(':') ? `[${reachable}]` : reachable;
  const url = `${tls ? 'https' : 'http'}://${shown}:${portOf(app.server)}${endpoint}`;

  const local = tls || !isLoopback(reachable) ? createServer(app.routing) : undefined;
  if (local) {
    const listening = once(local.listen(localPort, '127.0.0.1'), 'listening');
    await listening.catch(explainFailure(`127.0.0.1:${localPort}`, 'local_port'));
  }
  const stopRenewing = tls && renewCertificate(app.server as unknown as TlsServer, tls, log);
  return {
    url,
    localUrl: local && `http://127.0.0.1:${portOf(local)}/mcp`,
    close(): void {
      stopRenewing?.();
      local?.close().closeAllConnections();
      app.server.closeAllConnections();
    },
  };
}

/** Certificates are renewed every few weeks, and the hub runs for longer. */
function renewCertificate(server: TlsServer, tls: TlsFiles, log: Logger): () => void {
  const files = [tls.certFile, tls.keyFile];
  const reload = (): void => {
    try {
      server.setSecureContext(readCertificate(tls));
      log.info('the renewed certificate is in use');
    } catch (error) {
      log.warn(`the earlier certificate stays in use. ${messageOf(error)}`);
    }
  };
  for (const file of files)
    watchFile(file, { interval: CERTIFICATE_POLL_MS, persistent: false }, reload);
  return () => {
    for (const file of files) unwatchFile(file, reload);
  };
}

function explainFailure(address: string, setting: string): (error: unknown) => never {
  return (error) => {
    const isInUse = systemCode(error) === 'EADDRINUSE';
    const cause = isInUse ? 'the port is in use' : messageOf(error);
    const message = `Cannot listen on ${address}: ${cause}. Pass another ${setting}, or 0 for a free one.`;
    throw new HubError('backend_unavailable', message, isInUse ? { in_use: 'port' } : undefined);
  };
}

function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}
