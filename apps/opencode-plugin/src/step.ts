/** What one model step is told, and which tools it is not offered. */
import type { HostContext } from '@repohub/core/hub';
import { isCovered } from './search/guards.ts';
import { freshnessNote, guidanceFor, scopeLines } from './search/guidance.ts';
import type { Session } from './sessions.ts';
import type { Surroundings } from './surroundings.ts';

export interface Step {
  /** For the system prompt. */
  text: string | undefined;
  hiddenTools: string[];
}

/** What changes least comes first. */
export function stepFor(
  around: Surroundings,
  session: Session,
  context: HostContext,
  binding: string | undefined,
): Step {
  const { guards, guidance } = around.settings;
  const { project } = context;
  const canSearch = isCovered(around, session, project);
  const hiddenTools = canSearch && guards.mode === 'prune' ? guards.tools : [];
  const isBarred = canSearch && (guards.mode === 'prune' || guards.mode === 'block');
  const isGuided = canSearch && guidance.enabled && around.settings.scope.inject !== 'off';
  around.log.note('scope', project ? `Project ${project.alias}.` : 'No project.');
  if (isGuided) around.log.note('guidance', 'Added.');

  const text = block([
    ...placeLines(around, context),
    isGuided && guidanceFor(around),
    isBarred && `${guards.tools.join(' and ')} are switched off in this project.`,
    ...planLines(around, session, context),
    binding,
    project && freshnessNote(around, session, project),
    session.recalled,
  ]);
  return { text, hiddenTools };
}

export function stepWithoutHub(around: Surroundings): Step {
  const line = `${around.hub.describe()} Until it is back, use grep and your other tools.`;
  return { text: block([tellsPlace(around) && line]), hiddenTools: [] };
}

function tellsPlace({ settings: { scope } }: Surroundings): boolean {
  return scope.enabled && scope.inject !== 'off';
}

function placeLines(around: Surroundings, { project }: HostContext): string[] {
  if (!tellsPlace(around)) return [];
  if (project) return scopeLines(around, project);
  return [
    'This folder is in no project that repohub serves, so use grep here. The person can add it with /repohub-index.',
  ];
}

function planLines({ settings }: Surroundings, session: Session, { plan }: HostContext): string[] {
  if (!plan || !settings.plan.injectSystemContext) return [];
  const advice =
    session.root === session.id
      ? 'Record progress with the workplan tools. To delegate a task, start the description with its id: "[T-002] …".'
      : 'Only the main agent changes the plan.';
  return plan.isActive ? [plan.text, advice] : [plan.text];
}

function block(lines: (string | false | undefined)[]): string | undefined {
  const said = lines.filter(Boolean);
  return said.length > 0 ? ['# repohub', ...said].join('\n') : undefined;
}
