import type { JSX } from 'preact';
import { bytes, callerName } from '../format.ts';
import { ask, type Reply, useLive } from '../hub.ts';
import { ActionButton, useSteadyList } from '../parts/actions.tsx';
import { Badge } from '../parts/badge.tsx';
import { Heading, When } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/notices.tsx';
import { linkTo, type PageProps } from '../route.ts';

type Grant = Reply<'grants'>[number];

const POLLING = { intervalMs: 3000 };
const SERVER_PREFIX = 'server:';
const DURATIONS = {
  once: 'for one run',
  session: 'for one agent session',
  until_changed: 'until it changes',
  operator: "by the hub's flags or profile, and only those can take it back",
};

export function GrantsPage({ session }: PageProps): JSX.Element {
  const live = useLive('grants', {}, POLLING);
  const { entries } = useSteadyList(live.data ?? [], ({ project, id, revocable }) =>
    revocable ? id : `${project} ${id}`,
  );
  return (
    <>
      <Heading title="Grants">What agents may run or read without asking you again.</Heading>
      <Loaded live={live}>
        {() =>
          entries.length === 0 ? (
            <Empty>
              Nothing is allowed yet. Decide a request under{' '}
              <a href={linkTo('approvals')}>Approvals</a>, or allow a check beforehand with{' '}
              <code>repohub approve ID --always</code>.
            </Empty>
          ) : (
            <ul class="card rows">
              {entries.map(({ key, item, isGone }) => (
                <GrantRow key={key} grant={item} isGone={isGone} mayRevoke={session.may_approve} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {session.has.search && <LanguageServers />}
    </>
  );
}

function subjectOf({ capability_id: entry, path }: Grant): string {
  if (path) return `Read ${path}`;
  if (entry?.startsWith(SERVER_PREFIX))
    return `Start the language server for ${entry.slice(SERVER_PREFIX.length)}`;
  return entry ? `Run ${entry}` : 'Run every entry and language server';
}

function GrantRow({
  grant,
  isGone,
  mayRevoke,
}: {
  grant: Grant;
  isGone: boolean;
  mayRevoke: boolean;
}): JSX.Element {
  const { id, project, duration = 'operator', granted_at, granted_to, outdated, revocable } = grant;
  const revoke = async (): Promise<string> => {
    await ask('revoke', { project, grant_id: id });
    return `Revoked: ${subjectOf(grant)}.`;
  };
  return (
    <li class="grant spread">
      <div>
        <strong>{subjectOf(grant)}</strong> {project && <span class="muted">in {project}</span>}
        <p class="muted">
          Allowed {DURATIONS[duration]}
          {granted_to && ` · ${callerName(granted_to)}`}
          {granted_at && (
            <>
              {' '}
              · <When time={granted_at} />
            </>
          )}
          {outdated && ' · Its manifest has changed, so this allows nothing unless that is undone.'}
        </p>
      </div>
      {isGone ? (
        <Badge state="retired">ended</Badge>
      ) : (
        revocable &&
        mayRevoke && (
          <ActionButton look="deny" act={revoke}>
            Revoke
          </ActionButton>
        )
      )}
    </li>
  );
}

function LanguageServers(): JSX.Element {
  return (
    <>
      <h2>Language servers</h2>
      <p class="muted">A server stops within seconds once its grant is revoked.</p>
      <Loaded live={useLive('servers', {}, POLLING)}>
        {(servers) =>
          servers.length === 0 ? (
            <Empty>
              None is running. One starts when someone asks for a symbol's references, if it is
              installed and you have allowed it, as with{' '}
              <code>repohub approve server:typescript --always</code>.
            </Empty>
          ) : (
            <ul class="card rows">
              {servers.map(({ name, project, state, pid, memory_bytes, problem }) => (
                <li key={`${project} ${name}`} class="server spread">
                  <div>
                    <strong>{name}</strong> <span class="muted">in {project}</span>
                    <p class="muted">
                      {problem
                        ? `It ${problem}.`
                        : `Process ${pid}${memory_bytes ? `, ${bytes(memory_bytes)}` : ''}`}
                    </p>
                  </div>
                  <Badge state={state} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}
