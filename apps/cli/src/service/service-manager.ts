/** What a service manager is to run. Every path in it is absolute, since a service starts with next to no environment. */
export interface Launch {
  words: string[];
  /** These include PATH, where the hub's checks look for their programs. */
  variables: Record<string, string>;
  logFile: string;
  /** How long a stop may take before the hub is killed. */
  stopSeconds: number;
}

export interface ServiceManager {
  /** Where its definition of the service goes. */
  file(): string;
  definition(launch: Launch): string;
  /** Each is a list of commands. `isRunning` succeeds only while the service runs. */
  commands(): Record<'isRunning' | 'enable' | 'start' | 'stop' | 'forget', string[][]>;
  /** What is worth knowing once it is installed. */
  advice(launch: Launch): string[];
}
