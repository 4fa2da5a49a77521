/** The services that a route cannot do without, although a profile may switch them off. */
import { HubError } from '@repohub/core';
import type { RecordService } from '@repohub/records';
import type { RunnerService } from '@repohub/runner';
import type { Services } from './services.ts';

export function runnerOf({ capabilities }: Services): RunnerService {
  if (capabilities.runner) return capabilities.runner;
  throw new HubError('unsupported_operation', "The hub's profile switches the runner off.");
}

export function recordsOf({ capabilities }: Services): RecordService {
  if (capabilities.records) return capabilities.records;
  throw new HubError('unsupported_operation', "The hub's profile switches records off.");
}
