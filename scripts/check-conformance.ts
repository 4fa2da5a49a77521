/** Runs the scenarios of the MCP conformance suite that apply to a server which has only tools of its own. */
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request as httpRequest, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { HubProcess, runCommand } from '../test/support/hub-process.ts';

/** The suite needs a newer Node than repohub does. */
const SUITE = [
  'npx',
  '--yes',
  '--package=node@24.21.0',
  '--package=@modelcontextprotocol/conformance@0.2.0-alpha.12',
  'conformance',
];

const SCENARIOS = {
  '2025-11-25': [
    'server-initialize',
    'server-session-lifecycle',
    'ping',
    'tools-list',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
  ],
  '2026-07-28': [
    'server-stateless',
    'http-header-validation',
    'tools-list',
    'caching',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
  ],
};

/** Checks that call the suite's own test tools, or ask for prompts or resources. */
const NOT_APPLICABLE = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2549-prompts-list-caching-hints',
  'sep-2549-resources-list-caching-hints',
  'sep-2549-resources-templates-list-caching-hints',
];

interface Check {
  id: string;
  status: string;
  errorMessage?: string;
}

/** The suite cannot send a token. Its Host and Origin pass as they are, but for this proxy's port. */
async function withToken(hub: HubProcess): Promise<Server> {
  const { port } = new URL(hub.url);
  const proxy = createServer((request, response) => {
    const { method, url, headers, socket } = request;
    const origin = headers.origin?.replace(`:${socket.localPort}`, `:${port}`);
    const options = {
      method,
      headers: { ...headers, ...(origin && { origin }), authorization: `Bearer ${hub.secret()}` },
    };
    const onward = httpRequest(new URL(url ?? '', hub.url), options, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.pipe(response);
    });
    request.pipe(onward.on('error', () => response.destroy()));
    response.once('close', () => onward.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

async function checksOf(
  url: string,
  revision: string,
  scenario: string,
  scratch: string,
): Promise<Check[]> {
  const output = mkdtempSync(path.join(scratch, 'results-'));
  const args = [
    'server',
    '--url',
    url,
    '--spec-version',
    revision,
    '--scenario',
    scenario,
    '--output-dir',
    output,
  ];
  const { stderr } = await runCommand([...SUITE, ...args], { cwd: scratch });
  const [folder] = readdirSync(output);
  if (!folder) throw new Error(`The suite did not run ${scenario}: ${stderr}`);
  return JSON.parse(readFileSync(path.join(output, folder, 'checks.json'), 'utf8'));
}

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-conformance-'));
const hub = await HubProcess.start({ stateDirectory: path.join(scratch, 'state') });
const proxy = await withToken(hub);
try {
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
  for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) {
      const checks = await checksOf(url, revision, scenario, scratch);
      const passed = checks.filter(({ status }) => status === 'SUCCESS');
      const failed = checks.filter(
        ({ id, status }) => status === 'FAILURE' && !NOT_APPLICABLE.includes(id),
      );
      console.log(`${revision} ${scenario}: ${passed.length} passed, ${failed.length} failed`);
      for (const { id, errorMessage } of failed) console.log(`  ${id}: ${errorMessage}`);
      if (failed.length > 0 || passed.length === 0) process.exitCode = 1;
    }
  }
} finally {
  proxy.close().closeAllConnections();
  await hub.stop();
  rmSync(scratch, { recursive: true, force: true });
}
