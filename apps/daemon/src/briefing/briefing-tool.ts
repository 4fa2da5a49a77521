import {
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  defineTool,
  HubError,
  IMPORTANCE,
  limitField,
  preview,
  printable,
  projectOf,
  type Tool,
  targetFields,
  untilDeadline,
} from '@repohub/core';
import * as z from 'zod';
import { fitBriefing, renderBriefing } from './fit-briefing.ts';

const DEFAULT_BUDGET = 4000;
/** Room for the plan's id, and for saying what was dropped. */
const MIN_BUDGET = 200;
/** A capability has this long to say that its own time ran out. */
const GRACE_MS = 1000;

const briefingInput = z.strictObject({
  budget_chars: limitField(100_000)
    .refine((budget) => !budget || budget >= MIN_BUDGET, `must be at least ${MIN_BUDGET}`)
    .describe('The most characters, of text and of JSON each; 4,000 if not given.'),
  project: targetFields.project,
});

/** `sources` are the capabilities by name. One that is switched off is undefined. */
export function briefingTool(sources: Record<string, BriefingSource | undefined>): Tool {
  return defineTool({
    name: 'briefing',
    description:
      'Where the work stands: plan, changed files, failing checks, stale memos; with no plan, ' +
      'the checks and a map. It also has the last checkpoint.',
    whenToUse: 'call it first, and after compaction.',
    input: briefingInput,
    daily: [],
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderBriefing,
    async handler({ budget_chars }, call) {
      const project = await projectOf(call);
      const request: BriefingRequest = { call, project, deadline: call.deadline, hints: {} };
      for (const source of Object.values(sources)) {
        // A source that fails here fails again below, where that is reported.
        Object.assign(request.hints, await source?.briefingHints?.(request).catch(() => ({})));
      }

      const text = `${project.alias} at ${printable(project.root)}`;
      const own: BriefingPart = {
        sections: [{ name: 'project', lines: [{ text, importance: IMPORTANCE.normal }] }],
      };
      const parts = Object.entries(sources).flatMap(([name, source]) =>
        source ? [partOf(name, source, request)] : [],
      );
      return fitBriefing([own, ...(await Promise.all(parts))], budget_chars || DEFAULT_BUDGET);
    },
  });
}

/** One capability's trouble costs only its own lines, and is said. */
async function partOf(
  name: string,
  source: BriefingSource,
  request: BriefingRequest,
): Promise<BriefingPart> {
  let cause = 'Time ran out.';
  try {
    const part = await untilDeadline(source.brief(request), request.deadline + GRACE_MS);
    if (part) return part;
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    cause = preview(error.message, 200);
  }
  const text = `This lacks the part from ${name}. ${cause}`;
  return { sections: [{ name: 'project', lines: [{ text, importance: IMPORTANCE.essential }] }] };
}
