/** A plan as its reviewer needs it: the verdict, what waits for them, and then the work itself. */
import type { PlanReview } from '@repohub/workplan';
import type { JSX } from 'preact';
import { plural, shortCommit } from '../../format.ts';
import { useRemembered } from '../../history.ts';
import { useLive } from '../../hub.ts';
import { perform } from '../../parts/actions.tsx';
import { Filters } from '../../parts/filters.tsx';
import { Fold, Heading, When } from '../../parts/layout.tsx';
import { Loaded } from '../../parts/notices.tsx';
import type { PageProps } from '../../route.ts';
import { forPeople } from '../../wording.ts';
import { ChangedFiles, placeOf } from './changed-files.tsx';
import { Doubts } from './doubts.tsx';
import { Completion, provenanceOf } from './progress.tsx';
import { ProtectedFiles } from './protected-files.tsx';
import { Tasks } from './tasks.tsx';

const MAX_TITLE_LENGTH = 140;
const MAX_NAMED_RUNS = 5;

export function PlanPage({ params, session }: PageProps): JSX.Element {
  const { plan: planID = '', base } = params;
  const live = useLive('plan', { planID, base });
  const letters = [...(live.data?.objective ?? 'Plan')];
  const isCut = letters.length > MAX_TITLE_LENGTH;
  return (
    <>
      <Heading title={letters.slice(0, MAX_TITLE_LENGTH).join('') + (isCut ? '…' : '')}>
        {live.data && (
          <>
            {[live.data.project, planID, ...provenanceOf(live.data)].join(' · ')} ·{' '}
            <When time={live.data.updatedAt} />
          </>
        )}
      </Heading>
      <Filters page="plans" params={params}>
        <input type="hidden" name="plan" />
        <label>
          Judge the change since <input type="text" name="base" placeholder="the plan's start" />
        </label>
        <span class="muted">
          Name the branch that you will merge into, to see all that it would get.
        </span>
      </Filters>
      <Loaded live={live}>
        {(plan) => (
          <>
            <Verdict plan={plan} />
            <Doubts key={base} plan={plan} mayAccept={session.may_approve} />
            <h2>Tasks</h2>
            {isCut && <p class="prose">Objective: {plan.objective}</p>}
            {plan.constraints.map((constraint) => (
              <p key={constraint} class="muted prose">
                Constraint: {constraint}
              </p>
            ))}
            <Tasks plan={plan} />
            <h2>Change</h2>
            <Change plan={plan} />
            <h2>Protected files</h2>
            <ProtectedFiles plan={plan} mayProtect={session.may_approve} />
            <Fold name="report" summary="The report, as Markdown">
              <pre class="report">{plan.markdown}</pre>
            </Fold>
          </>
        )}
      </Loaded>
    </>
  );
}

function verdictOf({
  status,
  isProven,
  provenAt,
  evidence,
  claims,
}: PlanReview): [tone: string, title: string] {
  if (status === 'abandoned') return ['ended', 'Replaced by another plan'];
  if (isProven)
    return ['good', claims.length > 0 ? 'Proven, but for claims that a person accepted' : 'Proven'];
  if (provenAt && (evidence.stale || evidence.doubtful))
    return ['doubtful', 'Not proven on the present files, though it was earlier'];
  return status === 'active' ? ['active', 'Not proven yet'] : ['bad', 'Not proven'];
}

function Verdict({ plan }: { plan: PlanReview }): JSX.Element {
  const { status, progress, evidence, provenAt, isOrphaned, project, abandonedBecause } = plan;
  const [tone, title] = verdictOf(plan);
  const acceptedCount = plan.concerns.filter(({ accepted }) => accepted).length;
  const lines = [
    ...(status === 'abandoned'
      ? [`No agent works on it any more. The reason given: ${abandonedBecause}`]
      : plan.obstacles.map(forPeople)),
    plan.isProven &&
      acceptedCount > 0 &&
      `A person has accepted ${plural(acceptedCount, 'doubt')}.`,
    ...plan.caveats,
    provenAt && `All its checks held at ${shortCommit(provenAt)}.`,
    provenAt &&
      !plan.isProven &&
      (evidence.stale || evidence.doubtful) &&
      'The change and the doubts below are of the present files, so they include any later work.',
    isOrphaned && `Its own worktree is gone, so it is judged on the files of ${project}.`,
  ];
  const staleChecks = plan.tasks
    .flatMap((task) => (task.evidence === 'stale' ? task.checkResults : []))
    .filter(({ standing }) => standing !== 'passed')
    .map(({ check }) => check.replace(/^fails:|\?.*/g, ''));
  const runs = [...new Set(staleChecks)].slice(0, MAX_NAMED_RUNS);
  const openCount = plan.concerns.length - acceptedCount;
  const copy = async (): Promise<string> => {
    if (!navigator.clipboard)
      throw new Error(
        'The browser copies only over HTTPS. The report is at the foot of this page.',
      );
    await navigator.clipboard.writeText(plan.markdown);
    return 'The report is copied, as Markdown for a pull request.';
  };
  return (
    <section class={`card verdict ${tone}`}>
      <header>
        <h2>{title}</h2>
        <button type="button" class="button" onClick={() => perform(copy)}>
          Copy the report
        </button>
      </header>
      {lines.filter(Boolean).map((line) => (
        <p key={line} class="prose">
          {line}
        </p>
      ))}
      {runs.length > 0 && status !== 'abandoned' && (
        <p>
          A stale task needs a pass on the present files. Ask the agent for one, or run{' '}
          <code>{runs.map((id) => `repohub run ${id}`).join(' && ')}</code> in {project}.
          {openCount > 0 && ` The plan also has ${plural(openCount, 'open doubt')}, below.`}
        </p>
      )}
      <Completion progress={progress} evidence={evidence} />
    </section>
  );
}

function Change({ plan }: { plan: PlanReview }): JSX.Element {
  const { change, files = [], facts, caveats, provenAt = '' } = plan;
  const [opensAll, setOpensAll] = useRemembered('all diffs', false);
  return (
    <>
      <p class="muted">
        {change
          ? `${plural(change.fileCount, 'file')} changed since ${shortCommit(change.base)}, with ${plural(change.newTestCount, 'new test')}.`
          : 'The change is not known. That needs a commit in Git that the plan started from.'}
        {change?.broughtInCount &&
          ` What pulls, merges and rebases changed in ${plural(change.broughtInCount, 'file')} is left out.`}
      </p>
      {facts
        .filter((fact) => !caveats.includes(fact))
        .map((fact) => (
          <p key={fact} class="muted">
            {fact}
          </p>
        ))}
      {change && /^\w+$/.test(provenAt) && (
        <p class="muted">
          As it was when it was proven:{' '}
          <code>
            git diff {shortCommit(change.base)} {shortCommit(provenAt)}
          </code>
        </p>
      )}
      {files.length > 1 && (
        <button type="button" class="button" onClick={() => setOpensAll(!opensAll)}>
          {opensAll ? 'Close' : 'Open'} all diffs
        </button>
      )}
      <ChangedFiles
        key={opensAll}
        name={`change ${opensAll}`}
        place={placeOf(plan)}
        files={files}
        areOpen={opensAll}
      />
    </>
  );
}
