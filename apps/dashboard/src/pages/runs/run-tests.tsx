import type { TestSummary } from '@repohub/runner';
import type { JSX } from 'preact';
import { count } from '../../format.ts';
import { useRemembered } from '../../history.ts';
import { type Reply, useLive } from '../../hub.ts';
import { Badge } from '../../parts/badge.tsx';
import { Fold } from '../../parts/layout.tsx';
import { Loaded } from '../../parts/notices.tsx';
import { linkToLocation } from '../../route.ts';

/** A finished run's tests do not change. */
const POLLING = { intervalMs: 600_000 };

interface TestsProps {
  id: string;
  /** Undefined if its files can no longer be opened. */
  project: string | undefined;
}

export function RunTests({ id, project, tests }: TestsProps & { tests: TestSummary }): JSX.Element {
  const { failures, failed, passed, skipped } = tests;
  const isCut = failures.length < failed;
  return (
    <>
      <h2>Tests</h2>
      {failures.length > 0 && (
        <ul class="card rows">
          {failures.map(({ name, message, location, cause }, at) => {
            // A failure leaves out what it shares with the first of its cause.
            const first =
              cause === undefined ? undefined : failures.find((each) => each.cause === cause);
            return (
              <li key={at} class="failure">
                <strong>{name}</strong>{' '}
                <Place project={project} location={location ?? first?.location} />
                <pre>{message ?? first?.message}</pre>
              </li>
            );
          })}
        </ul>
      )}
      {isCut && (
        <p class="muted">
          Those are {failures.length} of the {count(failed)} failures. The output has the messages
          of the others.
        </p>
      )}
      {isCut && <OtherFailures id={id} project={project} tests={tests} />}
      <Fold
        name="tests"
        summary={`All ${count(failed + passed + skipped)} tests, the failed ones first`}
      >
        <TestPage id={id} project={project} offset={0} />
      </Fold>
    </>
  );
}

/** The failed tests come first, so the first page of all tests has these. */
function OtherFailures({
  id,
  project,
  tests: { failures },
}: TestsProps & { tests: TestSummary }): JSX.Element {
  const told = new Set(failures.map(({ name }) => name));
  return (
    <Loaded live={useLive('tests', { id, offset: 0 }, POLLING)}>
      {({ tests }) => (
        <TestList
          project={project}
          tests={tests.filter(({ name, outcome }) => outcome === 'failed' && !told.has(name))}
        />
      )}
    </Loaded>
  );
}

function TestList({
  project,
  tests,
}: Pick<TestsProps, 'project'> & Pick<Reply<'tests'>, 'tests'>): JSX.Element {
  return (
    <ul class="tests">
      {tests.map(({ name, file, outcome }, at) => (
        <li key={at}>
          <Badge state={outcome} /> {name} <Place project={project} location={file} />
        </li>
      ))}
    </ul>
  );
}

/** Each page holds the next, once that is asked for. */
function TestPage({ id, project, offset }: TestsProps & { offset: number }): JSX.Element {
  const [showsNext, setShowsNext] = useRemembered(`tests after ${offset}`, false);
  return (
    <Loaded live={useLive('tests', { id, offset }, POLLING)}>
      {({ tests, next_offset }) => (
        <>
          {tests.length === 0 && <p class="muted">Only the totals are kept.</p>}
          <TestList project={project} tests={tests} />
          {next_offset !== undefined &&
            (showsNext ? (
              <TestPage id={id} project={project} offset={next_offset} />
            ) : (
              <button type="button" class="button" onClick={() => setShowsNext(true)}>
                Show more
              </button>
            ))}
        </>
      )}
    </Loaded>
  );
}

function Place({
  project,
  location,
}: {
  project: string | undefined;
  location: string | undefined;
}): JSX.Element | null {
  if (!location) return null;
  const text = <code>{location}</code>;
  return project ? <a href={linkToLocation(project, location)}>{text}</a> : text;
}
