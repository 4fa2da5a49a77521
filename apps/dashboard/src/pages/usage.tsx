import { DAY_MS, dayOf } from '@repohub/daemon/dashboard';
import type { JSX } from 'preact';
import { bytes, count, duration } from '../format.ts';
import { type Reply, useLive } from '../hub.ts';
import { Heading } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/notices.tsx';
import { linkTo, type PageProps } from '../route.ts';

type Usage = Reply<'usage'>;

const SPANS = [7, 30, 90];
const POLLING = { intervalMs: 3000 };

export function UsagePage({ params }: PageProps): JSX.Element {
  const days = SPANS.find((span) => String(span) === params.days) ?? 30;
  return (
    <>
      <Heading title="Usage">The calls that agents have made, by UTC day.</Heading>
      <div class="filters">
        {SPANS.map((span) => (
          <a
            key={span}
            class={span === days ? 'button primary' : 'button'}
            href={linkTo('usage', { days: String(span) })}
          >
            {span} days
          </a>
        ))}
      </div>
      <Loaded live={useLive('usage', { days }, POLLING)}>
        {(usage) =>
          usage.tools.length === 0 ? (
            <Empty>
              No tool has been called in that time. <code>repohub connect HOST</code> gives the
              tools to an agent.
            </Empty>
          ) : (
            <>
              <Totals tools={usage.tools} />
              <Chart usage={usage.days} days={days} />
              <ToolTable tools={usage.tools} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Totals({ tools }: Pick<Usage, 'tools'>): JSX.Element {
  const total = (field: Exclude<keyof Usage['tools'][number], 'tool'>): number =>
    tools.reduce((sum, tool) => sum + tool[field], 0);
  const tiles = {
    calls: count(total('calls')),
    errors: count(total('errors')),
    'of replies': bytes(total('result_bytes')),
    approvals: count(total('approvals')),
    'reused runs': count(total('reused_runs')),
  };
  return (
    <div class="tiles">
      {Object.entries(tiles).map(([label, value]) => (
        <div key={label} class="card tile">
          <strong>{value}</strong>
          <span class="muted">{label}</span>
        </div>
      ))}
    </div>
  );
}

function Chart({ usage, days }: { usage: Usage['days']; days: number }): JSX.Element {
  const columns = Array.from({ length: days }, (_, at) => {
    const day = dayOf(Date.now() - (days - 1 - at) * DAY_MS);
    return { calls: 0, errors: 0, ...usage.find((each) => each.day === day), day };
  });
  const most = Math.max(1, ...columns.map(({ calls }) => calls));
  // The scale ends on a round number.
  const step = 10 ** Math.floor(Math.log10(most));
  const top = Math.ceil(most / step) * step;
  return (
    <figure class="card">
      <figcaption>
        <strong>Calls a day</strong> <span class="key calls">answered</span>{' '}
        <span class="key errors">errors</span>
      </figcaption>
      <div class="chart">
        <div class="axis muted">
          <span>{count(top)}</span>
          <span>{count(top / 2)}</span>
          <span>0</span>
        </div>
        <svg
          viewBox={`0 0 ${days} ${top}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={`Calls on each of the last ${days} days, at most ${count(most)}`}
        >
          {columns.map(({ day, calls, errors }, at) => (
            <g key={day}>
              <title>{`${day}: ${count(calls)} calls, ${count(errors)} errors`}</title>
              <rect
                class="calls"
                x={at + 0.12}
                width="0.76"
                y={top - calls + errors}
                height={calls - errors}
              />
              <rect class="errors" x={at + 0.12} width="0.76" y={top - calls} height={errors} />
            </g>
          ))}
        </svg>
        <div class="dates muted">
          <span>{columns[0]?.day}</span>
          <span>today</span>
        </div>
      </div>
    </figure>
  );
}

function ToolTable({ tools }: Pick<Usage, 'tools'>): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard.
    <div class="card scrolls" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {['Tool', 'Calls', 'Errors', 'Sent', 'Replied', 'Mean time'].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tools
            .toSorted((left, right) => right.calls - left.calls)
            .map(({ tool, calls, errors, request_bytes, result_bytes, duration_ms }) => (
              <tr key={tool}>
                <th scope="row">
                  <code>{tool}</code>
                </th>
                <td>{count(calls)}</td>
                <td>{count(errors)}</td>
                <td>{bytes(request_bytes)}</td>
                <td>{bytes(result_bytes)}</td>
                <td>{duration(duration_ms / (calls || 1))}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </div>
  );
}
