/** What a plan's card and its page both say of it. */
import type { PlanCard, TaskView } from '@repohub/workplan';
import type { JSX } from 'preact';
import { Badge } from '../../parts/badge.tsx';

export function Completion({
  progress,
  evidence,
}: Pick<PlanCard, 'progress' | 'evidence'>): JSX.Element {
  const { total, cancelled, completed, blocked } = progress;
  const due = total - cancelled;
  return (
    <div class="completion">
      <progress value={completed} max={due || 1} aria-label="Completed tasks" />
      <span>
        {completed} of {due} completed
      </span>
      {Object.entries({ ...evidence, blocked }).map(
        ([state, count]) =>
          count > 0 && (
            <Badge key={state} state={state}>
              {count} {state}
            </Badge>
          ),
      )}
    </div>
  );
}

export function provenanceOf({
  author,
  changedBy,
  otherLines,
}: Pick<PlanCard, 'author' | 'changedBy' | 'otherLines'>): string[] {
  return [
    author && `imported from ${author}`,
    changedBy && `has imported changes from ${changedBy.join(', ')}`,
    otherLines && `in conflict with ${otherLines.join(', ')}`,
  ].flatMap((fact) => fact || []);
}

/** For a completed task, its evidence says more than its status. No one works on a replaced plan. */
export function stateOfTask(
  { status, evidence, ready }: TaskView,
  plan: Pick<PlanCard, 'status'>,
): string {
  if (status === 'completed') return evidence;
  if (status !== 'cancelled' && plan.status === 'abandoned') return 'dropped';
  if (status === 'pending') return ready ? 'ready' : 'waiting';
  return status;
}
