import {
  defineTool,
  hasCode,
  labelOf,
  MAX_CHECK_WAIT_MS,
  nameSome,
  type Project,
  printable,
  projectOf,
  renderWarnings,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { fromAuthor } from '@repohub/core/sync';
import type { PlanCall } from './call.ts';
import { field, nextLines, planEvidenceLines, progressLine, taskLines } from './rendering/index.ts';
import type {
  ChangeReply,
  ClaimReply,
  DependencyView,
  EventView,
  ListedPlan,
  PlansReply,
  ReadReply,
} from './replies.ts';
import { taskIdAt } from './rules/plan.ts';
import {
  addInput,
  claimInput,
  completeInput,
  createInput,
  listInput,
  readInput,
  resumeInput,
  updateInput,
} from './tool-arguments.ts';
import type { WorkplanService } from './workplan-service.ts';

/** Judging a check may have to read all its inputs. */
const TIME_LIMIT_MS = 30_000;

/** The ledger only grows, so no change destroys anything. */
const CHANGES = {
  scope: 'hub.plan.write',
  annotations: { readOnlyHint: false, destructiveHint: false },
  timeLimitMs: TIME_LIMIT_MS,
  render: renderChange,
} as const;

const READS = {
  scope: 'hub.read',
  annotations: { readOnlyHint: true },
  timeLimitMs: TIME_LIMIT_MS,
} as const;

export function workplanTools(service: WorkplanService): Tool[] {
  const jobFor = async <Input>(input: Input, call: ToolCall): Promise<PlanCall<Input>> =>
    service.callOf(input, call, await namedProject(call));
  return [
    defineTool({
      ...CHANGES,
      name: 'workplan_create',
      description:
        "Start a plan, and the first of its tasks (T-001, T-002…). A task's checks are " +
        'catalog ids that must pass; fails:ID must fail on new tests.',
      whenToUse:
        'before work of several steps. Write its tasks down, with the checks that will prove ' +
        'them.',
      input: createInput,
      daily: ['objective', 'tasks', 'shared'],
      handler: async (input, call) => service.run('create', await jobFor(input, call)),
    }),
    defineTool({
      ...READS,
      name: 'workplan_read',
      description:
        'Read the plan: what is ready, and whether done work is proven or stale. It may also be ' +
        'doubtful or claimed.',
      whenToUse: 'see what is ready or stale. A subagent first reads its own task.',
      input: readInput,
      daily: ['view', 'taskID'],
      render: renderRead,
      handler: async (input, call) => service.run('read', await jobFor(input, call)),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_add',
      description: 'Append tasks to the plan.',
      whenToUse: 'record work that you discover as new tasks.',
      input: addInput,
      handler: async (input, call) => service.run('add', await jobFor(input, call)),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_update',
      description:
        'Start, block, cancel, reopen or edit a task. Only given fields change. It never ' +
        'completes one.',
      whenToUse: 'start or block a task. To block, cancel or reopen one, give a reason.',
      input: updateInput,
      daily: ['expectedRevision', 'taskID', 'status', 'reason'],
      handler: async (input, call) => service.run('update', await jobFor(input, call)),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_complete',
      description:
        'Complete a task whose checks pass on the current files. With run: true it runs them. ' +
        'Each verification needs a result.',
      whenToUse: 'after your last edit, with run: true.',
      input: completeInput,
      daily: ['expectedRevision', 'taskID', 'run', 'results'],
      waitLimitMs: MAX_CHECK_WAIT_MS,
      handler: async (input, call) => service.complete(await jobFor(input, call), call),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_claim',
      description:
        'Take a task of a shared plan, with all that you need to start. It is yours while you ' +
        'keep calling the hub.',
      whenToUse: 'get your next task, if the plan is shared.',
      input: claimInput,
      daily: ['taskID'],
      render: renderClaim,
      handler: async (input, call) => service.run('claim', await jobFor(input, call)),
    }),
    defineTool({
      ...READS,
      name: 'workplan_list',
      description: "List this worktree's plans, newest first.",
      whenToUse: 'find an earlier plan to go on with.',
      input: listInput,
      render: renderPlans,
      mentionsAdoption: ({ plans }) => plans.length === 0,
      handler: async (input, call) => service.run('list', await jobFor(input, call)),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_resume',
      description: 'Take over an active plan. Its earlier session loses it.',
      whenToUse: 'take over the plan that is clearly yours; ask the person if several could be.',
      input: resumeInput,
      handler: async (input, call) => service.run('resume', await jobFor(input, call)),
    }),
  ];
}

/** Undefined if the call does not say which project it means. */
async function namedProject(call: ToolCall): Promise<Project | undefined> {
  try {
    return await projectOf(call);
  } catch (error) {
    const isAnywhere = call.parentSession !== undefined && hasCode(error, 'project_not_registered');
    const isUndecided = hasCode(error, 'scope_required') && call.everyProject().projects.length > 0;
    if (isAnywhere || isUndecided) return undefined;
    throw error;
  }
}

function renderChange(reply: ChangeReply): string {
  const { added = [], addedCount = 0, progress, current, task, nextTask } = reply;
  const shown = [task, nextTask].filter((each) => each !== undefined);
  const isCurrentShown = [...added, ...shown].some(({ id }) => id === current?.id);
  const ready = nextTask?.ready && reply.readyCount === 1 ? [] : reply.ready;
  const more =
    addedCount > added.length
      ? [`… and ${addedCount - added.length} more, up to ${taskIdAt(progress.total - 1)}`]
      : [];
  return [
    progressLine(reply),
    ...added.map(({ id, title }) => `${id} ${id === current?.id ? '[in_progress] ' : ''}${title}`),
    ...more,
    ...shown.flatMap((each) => taskLines(each, !reply.doubts)),
    ...planEvidenceLines(reply),
    ...nextLines({ ...reply, current: isCurrentShown ? undefined : current, ready }),
    ...(reply.shared && reply.readyCount > 0 && task?.status !== 'in_progress'
      ? ['workplan_claim takes the next ready task.']
      : []),
  ].join('\n');
}

function renderClaim(reply: ClaimReply): string {
  const { objective, constraints = [], task, dependencies = [], memos = [], progress } = reply;
  if (!task) {
    const advice =
      progress.in_progress > 0
        ? 'Others wait for tasks that are held, so ask again later'
        : 'What is left is blocked, or waits for what is';
    return `${progressLine(reply)}\nNo task is ready. ${progress.pending + progress.blocked > 0 ? advice : 'All that are left are held'}.`;
  }
  return [
    progressLine(reply),
    ...field('Objective', objective, ''),
    ...constraints.flatMap((constraint) => field('Constraint', constraint, '')),
    ...taskLines(task),
    ...dependencies.flatMap(dependencyLines),
    ...memos.flatMap((memo) => [
      `${labelOf(memo)}: ${memo.title}`,
      ...field('content', memo.content === memo.title ? undefined : memo.content),
    ]),
    ...renderWarnings(reply.warnings),
    `When it is done, call workplan_complete ${JSON.stringify({ planID: reply.planID, taskID: task.id, summary: '…', run: task.checks.length > 0 || undefined })}.`,
  ].join('\n');
}

function dependencyLines(dependency: DependencyView): string[] {
  const { id, title, status, summary, notes, results, files, fileCount } = dependency;
  return [
    `Dependency ${id} [${status}] ${title}`,
    ...field('summary', summary),
    ...field('results', results),
    ...field('notes', notes),
    ...field('changed', nameSome(files, fileCount, files.length)),
  ];
}

function renderRead(reply: ReadReply): string {
  const { objective, constraints = [], task, tasks = [], events = [], next_cursor } = reply;
  const evidence = planEvidenceLines(reply);
  if (reply.amended)
    evidence.push(
      `Checks removed or redeclared: ${nameSome(reply.amended, reply.amendedCount, 10)}`,
    );
  return [
    progressLine(reply),
    ...field('Objective', objective, ''),
    ...field('Replaced', reply.abandonedBecause, ''),
    ...constraints.flatMap((constraint) => field('Constraint', constraint, '')),
    ...(task ? [task] : tasks).flatMap((each) =>
      taskLines(each, !reply.doubts || each.evidence !== 'doubtful'),
    ),
    ...events.map(eventLine),
    ...(reply.blocked ?? []).map(({ id, title, reason }) => `Blocked ${id} ${title}: ${reason}`),
    ...(reply.claimed ?? []).map(
      ({ id, title, worktree }) => `Held in ${printable(worktree)}: ${id} ${title}`,
    ),
    ...evidence,
    ...nextLines(reply, reply.next),
    ...(next_cursor ? [`More: cursor=${next_cursor}`] : []),
  ].join('\n');
}

function renderPlans({ project, plans, next_cursor, warnings = [] }: PlansReply): string {
  return [
    ...(plans.length === 0 ? [`${project} has no plans.`] : []),
    ...renderWarnings(warnings),
    ...plans.flatMap(planLines),
    ...(next_cursor ? [`More: cursor=${next_cursor}`] : []),
  ].join('\n');
}

function planLines(plan: ListedPlan): string[] {
  const notes = [
    plan.attached ? "this session's" : plan.resumable && 'resumable',
    plan.worktree && `made in ${printable(plan.worktree)}`,
    plan.orphaned && 'its worktree is gone or not registered',
    `updated ${plan.updatedAt}`,
  ];
  return [
    `${progressLine(plan)}; ${notes.filter(Boolean).join('; ')}`,
    `  ${plan.objective}`,
    ...(plan.current ? [`  Current ${plan.current.id} ${plan.current.title}`] : []),
  ];
}

function eventLine({ revision, at, type, taskID, change, reason, author }: EventView): string {
  const origin = author ? `(imported ${fromAuthor(author)}) ` : '';
  return `${revision} ${at} ${taskID ?? type} ${origin}${change}${reason ? ` (reason: ${reason})` : ''}`;
}
