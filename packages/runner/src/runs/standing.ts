import { HubError, type Warning } from '@repohub/core';
import { changesSince, proofKeyOf } from '../checks/basis.ts';
import { resolveCheck } from '../checks/resolve.ts';
import type { RunnerContext } from '../context.ts';
import { judgeProof } from '../proof/judge-proof.ts';
import type { Located } from './locate.ts';
import type { RunReply } from './replies.ts';

/** A result from before must not pass for one about the files as they are. */
export async function standingOf(
  context: RunnerContext,
  { id, project, row }: Located,
  deadline: number,
  warnings: Warning[],
): Promise<Pick<RunReply, 'proof'>> {
  if (row?.verdict !== 'passed' && row?.verdict !== 'failed') return {};
  try {
    const now = await resolveCheck(context.view({ project, deadline }), row.basis);
    const proof = await judgeProof(context, now);
    if (proofKeyOf(now.basis) !== row.proofKey) {
      const { detail } = await changesSince(row.basis, now.basis, now.inputs, context.inputLists);
      warnings.push({ code: 'run_outdated', message: `This run was on other bytes. ${detail}` });
    } else if (proof.run_id !== id) {
      const message = `A later run on the same bytes decides: ${proof.run_id}, which ${proof.standing}.`;
      warnings.push({ code: 'run_superseded', message });
    }
    return { proof };
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    const message = `Whether it still speaks for the files is not known: ${error.message}`;
    warnings.push({ code: 'run_standing_unknown', message });
    return {};
  }
}
