import { readFileSync } from 'node:fs';
import { DockerfileParser } from 'dockerfile-ast';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadProfile, profileSchema } from '../apps/daemon/src/settings/profile.ts';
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

it("has an optional Zoekt that the profile's example reaches, at the version that the tests install", () => {
  const textOf = (name: string): string => readFileSync(fileOf(name), 'utf8');
  const { zoekt, 'zoekt-indexer': indexer } = parse(textOf('compose.yaml'), {
    merge: true,
  }).services;
  const steps = DockerfileParser.parse(textOf(zoekt.build.dockerfile)).getInstructions();
  const last = (keyword: string): string =>
    steps.findLast((step) => step.getKeyword() === keyword)?.getArgumentsContent() ?? '';
  const example = /# remotes:.*/s.exec(textOf('profile.yaml'))?.[0].replace(/^# /gm, '') ?? '';

  expect([zoekt.profiles, indexer.profiles, zoekt.ports]).toEqual([
    ['zoekt'],
    ['zoekt'],
    undefined,
  ]);
  expect(profileSchema('/').parse(parse(example)).remotes?.zoekt?.url).toBe(
    `http://zoekt:${last('EXPOSE')}`,
  );
  expect(JSON.parse(last('CMD'))).toEqual(
    expect.arrayContaining(['-rpc', last('VOLUME'), `:${last('EXPOSE')}`]),
  );
  expect(indexer.command).toContain(last('VOLUME'));
  expect(textOf('../scripts/test-runners.ts')).toContain(last('ARG').replace('ZOEKT=', '@'));
});
