import type { CheckScript } from '@repohub/core';
import {
  type ApprovalRequest,
  type Asked,
  type Authority,
  type Caller,
  PendingRequests,
  type Refusal,
} from '@repohub/core/approvals';
import { folderOf } from '../catalog/manifest.ts';
import type { Grants, Subject } from './grants.ts';

interface PendingRun extends Asked {
  /** The same for the same question. */
  key: string;
  subject: Subject;
  /** As they were when it was asked, which is what the person is told of. */
  scripts: CheckScript[];
}

/** The runs that wait for a person, and those that a person has refused. */
export class RunRequests extends PendingRequests<PendingRun> {
  refusedRun(subject: Subject, caller: Caller): ApprovalRequest | undefined {
    return this.refusedFor(caller, topicsOf(subject));
  }
}

export interface ApprovalState {
  approval: Authority | 'required' | 'refused';
  refusal?: Refusal;
}

/** What a run by this caller would meet. A refusal stops the asking, and takes back no grant. */
export function approvalStateOf(
  { grants, requests }: { grants: Grants; requests: RunRequests },
  subject: Subject,
  caller: Caller,
): ApprovalState {
  const authority = grants.authorityFor(subject, caller);
  if (authority) return { approval: authority };
  const refusal = requests.refusedRun(subject, caller)?.refusal;
  return { approval: refusal ? 'refused' : 'required', refusal };
}

/** The entry, whatever its manifest says by then, and its command, whatever id a copy is given. */
export function topicsOf({ project, entry: { manifest }, argv }: Subject): string[] {
  const { execution } = manifest;
  const commands = [execution.argv_template, ...(argv ? [argv] : [])].map((words) => [
    folderOf(execution),
    execution.executable_ref,
    ...words,
  ]);
  return [manifest.id, ...commands].map((topic) => JSON.stringify([project.repositoryId, topic]));
}
