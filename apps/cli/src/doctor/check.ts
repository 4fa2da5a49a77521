import type { Profile } from '@repohub/daemon/profile';
import type { Settings } from '@repohub/daemon/settings';
import type { ProjectsReport } from '@repohub/search/tools';
import type { HubClient } from '../hub-client.ts';

export interface Finding {
  status: 'ok' | 'warn' | 'fail';
  detail: string;
  remedy?: string;
}

/** What the checks may read. No check changes anything. */
export interface CheckContext {
  settings: Settings;
  profile: Profile;
  profileFile: string | undefined;
  client: HubClient;
  isRunning: boolean;
  /** From a running hub that has search. */
  report: ProjectsReport | undefined;
}

export function ok(detail: string): Finding {
  return { status: 'ok', detail };
}

export function warn(detail: string, remedy: string): Finding {
  return { status: 'warn', detail, remedy };
}

export function fail(detail: string, remedy: string): Finding {
  return { status: 'fail', detail, remedy };
}

export function warningIn(report: ProjectsReport | undefined, code: string): string | undefined {
  return report?.warnings.find((warning) => warning.code === code)?.message;
}
