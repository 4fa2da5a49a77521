import { homedir } from 'node:os';
import path from 'node:path';
import { build } from 'plist';
import type { ServiceManager } from './service-manager.ts';

const LABEL = 'repohub';

export const launchd: ServiceManager = {
  file: () => path.join(homedir(), 'Library/LaunchAgents', `${LABEL}.plist`),

  definition: ({ words, variables, logFile, stopSeconds }) =>
    `${build({
      Label: LABEL,
      ProgramArguments: words,
      EnvironmentVariables: variables,
      WorkingDirectory: '/',
      RunAtLoad: true,
      KeepAlive: { SuccessfulExit: false },
      ExitTimeOut: stopSeconds,
      // Otherwise macOS slows its reading and its processor time.
      ProcessType: 'Interactive',
      StandardOutPath: logFile,
      StandardErrorPath: logFile,
    })}\n`,

  commands() {
    const domain = `gui/${process.getuid?.()}`;
    const service = `${domain}/${LABEL}`;
    return {
      isRunning: [['launchctl', 'print', service]],
      enable: [['launchctl', 'enable', service]],
      start: [['launchctl', 'bootstrap', domain, launchd.file()]],
      stop: [['launchctl', 'bootout', service]],
      forget: [],
    };
  },

  advice: ({ logFile }) => [`Its log: ${logFile}`],
};
