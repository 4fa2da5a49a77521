import { setTimeout as sleep } from 'node:timers/promises';
import { HubError } from '@repohub/core';
import type { CliCommand } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { print } from '../output.ts';

const STOP_TIME_MS = 60_000;
const POLL_INTERVAL_MS = 50;

export function addStopCommand(program: CliCommand): void {
  program
    .subcommand('stop', 'end the runs of the hub, and stop it')
    .example('stop')
    .onRun(async (options) => {
      const client = new HubClient(options);
      if (!(await client.isRunning())) return print('The hub is not running.');
      await client.admin('hub.stop', {});
      const { isHeldByHub } = await import('@repohub/daemon/offline-hub');
      const giveUpAt = Date.now() + STOP_TIME_MS;
      while (isHeldByHub(client.directory)) {
        if (Date.now() > giveUpAt)
          throw new HubError('deadline_exceeded', 'The hub is still stopping, after a minute.');
        await sleep(POLL_INTERVAL_MS);
      }
      print('The hub has stopped.');
    });
}
