import { readFileSync } from 'node:fs';
import { DockerfileParser } from 'dockerfile-ast';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadProfile } from '../apps/daemon/src/settings/profile.ts';
import { resolveSettings } from '../apps/daemon/src/settings/settings.ts';

const fileOf = (name: string): URL => new URL(`../docker/${name}`, import.meta.url);

it("has an image, a profile and a compose file that agree, with no root and no port beyond the host's loopback", () => {
  const steps = DockerfileParser.parse(
    readFileSync(fileOf('Dockerfile'), 'utf8'),
  ).getInstructions();
  const last = (keyword: string) =>
    steps.findLast((step) => step.getKeyword() === keyword)?.getArgumentsContent();
  const { network, autoRegister, limits, runner } = resolveSettings(
    {},
    loadProfile(fileOf('profile.yaml').pathname),
  );
  const { ports, volumes, stop_grace_period } = parse(readFileSync(fileOf('compose.yaml'), 'utf8'))
    .services.repohub;

  expect([last('USER'), last('EXPOSE')]).toEqual(['node', String(network.port)]);
  expect(last('ENV')).toContain(`REPOHUB_STATE_DIR=${last('VOLUME')} `);
  expect(ports).toEqual([`127.0.0.1:${network.port}:${network.port}`]);
  expect(volumes).toEqual(
    expect.arrayContaining([
      `state:${last('VOLUME')}`,
      expect.stringMatching(`:${autoRegister[0]}$`),
    ]),
  );
  expect(Number.parseInt(stop_grace_period, 10) * 1000).toBeGreaterThan(
    limits.shutdownMs + (runner?.graceMs ?? 0),
  );
});
