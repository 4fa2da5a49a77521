import { homedir } from 'node:os';
import path from 'node:path';
import type { ServiceManager } from './service-manager.ts';

const UNIT = 'repohub.service';
/** systemd takes no program whose path has one of these. */
const BARRED_IN_PROGRAM = /["'\\$\p{Cc}]/u;

export const systemd: ServiceManager = {
  file: () =>
    path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'systemd/user', UNIT),

  definition({ words, variables, stopSeconds }) {
    const command = BARRED_IN_PROGRAM.test(words[0] ?? '')
      ? ['/bin/sh', '-c', 'exec "$@"', 'sh', ...words]
      : words;
    const assignments = Object.entries(variables).map((pair) => quoted(pair.join('=')));
    return `[Unit]
Description=repohub: code search, records, checks and plans for coding agents
StartLimitIntervalSec=120
StartLimitBurst=10

[Service]
Type=exec
ExecStart=${command.map((word) => quoted(word.replaceAll('$', '$$$$'))).join(' ')}
Environment=${assignments.join(' ')}
WorkingDirectory=/
Restart=on-failure
RestartSec=3
# Only the hub gets SIGTERM, so that it can end its runs itself and save their receipts.
KillMode=mixed
TimeoutStopSec=${stopSeconds}
# A check that runs out of memory must not take the hub with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
  },

  commands() {
    const control = (...words: string[]): string[] => ['systemctl', '--user', ...words];
    return {
      isRunning: [control('is-active', '--quiet', UNIT)],
      enable: [control('daemon-reload'), control('enable', UNIT)],
      start: [control('restart', UNIT)],
      stop: [control('disable', '--now', UNIT)],
      forget: [control('daemon-reload')],
    };
  },

  advice: () => [
    `Its log: journalctl --user --unit ${UNIT}`,
    'To keep it running after you log out: loginctl enable-linger',
  ],
};

/** A word of a unit file, in which `%` would start a specifier. */
function quoted(word: string): string {
  const escaped = word
    .replace(/["\\]/g, '\\$&')
    .replaceAll('%', '%%')
    .replace(
      /\p{Cc}/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  return `"${escaped}"`;
}
