/** Every code that a caller can see, with its remedy. The tool reference is made from this. */
export const errorRemedies = {
  invalid_argument: 'Correct the argument that the message names.',
  limit_exceeded: 'Stay within the limit that the message gives.',
  unauthenticated: 'Send a bearer token that the hub issued and has not revoked.',
  permission_denied: 'Use a token that has the scope and the project.',
  scope_required: 'Pass `project` or `group`; the error lists the choices.',
  project_not_registered: 'Have a person run `repohub project add PATH`.',
  workspace_escape:
    'Use a path inside the project, and no link that leaves it; or ask with `runtime_access`.',
  workspace_state_overlap: 'Keep the state directory and the project apart; see `--state-dir`.',
  source_not_found: 'Check the path. For a moved project, run `repohub project move`.',
  source_changed: 'Repeat the first call, to read the file as it is now.',
  decode_failed: 'Pass `encoding`, or do what the message says about the line that it names.',
  record_not_found: 'Check the id, and that the call is about the project or worktree that has it.',
  revision_conflict: 'Read the record, merge if it differs, and write with its present revision.',
  invalid_transition: 'Do what the message names, such as creating a successor with `supersedes`.',
  report_invalid: 'Correct the report or checklist that the message names.',
  backup_destination_invalid:
    'Name an existing folder outside every project and the state directory.',
  backup_invalid: 'Use an unaltered archive; the message says what is wrong with this one.',
  capability_not_found: 'Find the id with `catalog_query`; mode `audit` shows broken manifests.',
  capability_not_executable: 'Correct the manifest, or install what the message names.',
  approval_required:
    'Ask the person what the message says, then repeat the call. If they have refused, go on without it.',
  plan_stale: 'Call `run_prepare` again.',
  run_state_conflict: 'Read the state of the run with `run_inspect`.',
  runner_busy: 'Wait for a run to end, then repeat the call.',
  PLAN_NOT_FOUND: 'Resume the plan that the message names, or create one.',
  TASK_NOT_FOUND: 'Use a task id of the plan.',
  TASK_CLAIMED: 'Claim another task, or ask the owner of the plan to release this one.',
  TASK_NOT_CLAIMED: 'Call `workplan_claim` first.',
  CLAIM_LAPSED: 'Claim the task again if no one holds it, and otherwise stop working on it.',
  PLAN_TRANSFERRED: 'Another session has the plan now. List the plans, or create one.',
  PLAN_COMPLETED: 'Choose a resumable plan from `workplan_list`.',
  PLAN_ABANDONED: 'Choose a resumable plan from `workplan_list`.',
  SESSION_PLAN_EXISTS: "Finish the session's active plan, or replace it with a reason.",
  WORKTREE_MISMATCH: "Work in the plan's own worktree.",
  REVISION_CONFLICT: 'Read the plan, and repeat the call with its revision if it is still needed.',
  DEPENDENCY_INCOMPLETE: 'Complete or cancel the dependency, or remove the edge.',
  DEPENDENCY_CYCLE: 'Remove an edge of the cycle that the message names.',
  VERIFICATION_REQUIRED: 'Run the checks, and give the results, that the message names.',
  SUBAGENT_CREATE_FORBIDDEN: 'Ask the main agent to create the plan.',
  SUBAGENT_MUTATION_FORBIDDEN: 'Report to the main agent, which records it.',
  SUBAGENT_RESUME_FORBIDDEN: 'Ask the main agent to list and resume plans.',
  LOCK_TIMEOUT: 'Try again shortly.',
  STATE_CORRUPT: 'Copy the plan folder, then mend the line that the message names.',
  UNSUPPORTED_SCHEMA_VERSION: 'Upgrade repohub.',
  cursor_invalid: 'Pass `next_cursor` unchanged, to the same tool, with the same token.',
  cursor_expired: 'Repeat the first call.',
  deadline_exceeded: 'Narrow the call or raise `time_limit_ms`.',
  unsupported_operation: 'Use the alternative that the message names.',
  backend_unavailable: 'Call `status` to see what is missing.',
  storage_failure: 'Make room in the state directory, or repair what the message names.',
  internal_error: "Look up `correlation_id` in the hub's log, and report it.",
} as const;

export type ErrorCode = keyof typeof errorRemedies;
export type ErrorDetails = Record<string, unknown>;

/** A failure whose message is safe to show, and says what to do next. */
export class HubError extends Error {
  readonly code: ErrorCode;
  readonly details: ErrorDetails | undefined;

  /** `cause` is for the log, and never reaches the caller. */
  constructor(code: ErrorCode, message: string, details?: ErrorDetails, cause?: string) {
    super(message, { cause });
    this.name = 'HubError';
    this.code = code;
    this.details = details;
  }
}

export function hasCode(error: unknown, code: ErrorCode): error is HubError {
  return error instanceof HubError && error.code === code;
}

/** A coded failure that more time would not have prevented. */
export function isRefusal(error: unknown): error is HubError {
  return error instanceof HubError && error.code !== 'deadline_exceeded';
}

/** For `catch`: a coded failure becomes undefined, and any other is thrown again. */
export function ignoreHubError(error: unknown): undefined {
  if (!(error instanceof HubError)) throw error;
}

/** Undefined if `work` fails with a code. */
export function unlessRefused<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    return ignoreHubError(error);
  }
}

/** The `ENOENT`-style code of a failed system call. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

const DAMAGE_CODES = /^SQLITE_(?:CORRUPT|NOTADB)/;

export function isDatabaseDamage(error: unknown): boolean {
  return DAMAGE_CODES.test(String(systemCode(error)));
}

const STORAGE_FAILURES = [
  {
    codes: /^SQLITE_BUSY/,
    message: "The hub's database is busy, as during a restore. Try again shortly.",
  },
  {
    codes: DAMAGE_CODES,
    message: "The hub's database is damaged. Ask the person to run repohub doctor.",
  },
  {
    codes: /^(?:SQLITE_(?:FULL|IOERR|CANTOPEN|READONLY)|ENOSPC|EDQUOT|EFBIG)/,
    message: 'The hub could not use its storage; the disk may be full. Ask the person to check it.',
  },
];

/** Gives a code to a failure of the disk or the database. Any other error is returned as it is. */
export function codeStorageFailure(error: unknown, stage: string): unknown {
  const code = String(systemCode(error));
  const failure = STORAGE_FAILURES.find(({ codes }) => codes.test(code));
  if (!failure) return error;
  return new HubError('storage_failure', failure.message, undefined, `${stage}: ${code}`);
}

export function isMissingPath(error: unknown): boolean {
  const code = systemCode(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
