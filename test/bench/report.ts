import { type BenchQuery, median, printTable, rounded } from './measure.ts';
import type {
  BusyBuildFigures,
  ChokidarFigures,
  FreshnessFigures,
  HubFigures,
  QueryFigures,
} from './stages.ts';

export interface Figures {
  queries: BenchQuery[];
  hub: HubFigures;
  busyBuild: BusyBuildFigures;
  chokidar: ChokidarFigures;
}

export function printReport(figures: Figures): void {
  console.log(`${rounded(figures.hub.files)} files. Every answer's lines equalled ripgrep's.\n`);
  printQueries(figures);
  printEngines(figures);
  printLifecycle(figures);
}

function printQueries({ queries, hub }: Figures): void {
  const rows = queries.map((query, index) => {
    const { matches, engine, ripgrepMs, hubMs } = hub.queries[index] as QueryFigures;
    const times = [ripgrepMs, hubMs];
    return [
      query.kind,
      `\`${query.pattern}\``,
      matches,
      engine,
      ...times,
      `${rounded(ripgrepMs / hubMs)}x`,
    ];
  });
  const times = ['ripgrep ms', 'repohub ms'];
  printTable([['Kind', 'Pattern', 'Lines', 'Engine', ...times, 'Speed-up'], ...rows]);
}

function printEngines({ queries, hub, chokidar }: Figures): void {
  const speedUps = (times: number[]): string[] => {
    const ratios = times.map((ms, index) => (hub.queries[index]?.ripgrepMs ?? Number.NaN) / ms);
    const indexable = ratios.filter((_, index) => queries[index]?.indexable !== false);
    const others = ratios.filter((_, index) => queries[index]?.indexable === false);
    const worst = others.length > 0 ? 1 / Math.min(...others) : Number.NaN;
    return [median(indexable), ratios[0] ?? Number.NaN, worst].map((ratio) => `${rounded(ratio)}x`);
  };
  const staleness = ({ stale, rounds }: FreshnessFigures): string =>
    `${stale} of ${rounded(rounds)}`;
  const memory = ({ now, peak }: HubFigures['memory']): string =>
    `${rounded(now)} (${rounded(peak)})`;

  const rows = [
    [
      'repohub',
      ...speedUps(hub.queries.map(({ hubMs }) => hubMs)),
      memory(hub.memory),
      staleness(hub),
      hub.roundMs,
    ],
    [
      'repohub, chokidar',
      ...speedUps(chokidar.queryMs),
      memory(chokidar.memory),
      staleness(chokidar),
      chokidar.roundMs,
    ],
  ];
  const head = [
    'Median speed-up',
    'Rare identifier',
    'Unindexable, worst time',
    'Resident MB (peak)',
  ];
  printTable([['Engine', ...head, 'Stale answers', 'Search after an edit, ms'], ...rows]);
}

function printLifecycle({ queries, hub, busyBuild }: Figures): void {
  const scanMs = median(
    hub.queries
      .filter((_, index) => queries[index]?.indexable !== false)
      .map(({ ripgrepMs }) => ripgrepMs),
  );
  const inScans = (ms: number): string => `${rounded(ms / 1000)} s, ${rounded(ms / scanMs)} scans`;
  const rows = [
    ['One ripgrep scan', `${rounded(scanMs)} ms`],
    ['First answer, from a start with no index', inScans(busyBuild.firstAnswerMs)],
    ['Index build, from the start of the process', inScans(hub.buildMs)],
    ['Restart to an indexed answer', inScans(hub.restartMs)],
    ['Index size', `${rounded(hub.indexBytes / 1e6)} MB`],
    [
      '`/healthz` p99 (worst) while building and searching',
      `${rounded(busyBuild.healthP99Ms)} (${rounded(busyBuild.healthMaxMs)}) ms`,
    ],
  ];
  printTable([['Measure', 'Result'], ...rows]);
}
