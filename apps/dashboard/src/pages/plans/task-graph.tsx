import type { PlanReview, TaskView } from '@repohub/workplan';
import type { JSX } from 'preact';
import { toneOf } from '../../parts/badge.tsx';
import { Fold } from '../../parts/layout.tsx';
import { stateOfTask } from './progress.tsx';

/** A larger plan is clearer as its list, which names every dependency too. */
const MAX_TASKS = 60;
const BOX = { width: 176, height: 46, across: 220, down: 60 };

interface Position {
  x: number;
  y: number;
}

export function TaskGraph({
  plan,
  isOpenAtFirst,
}: {
  plan: PlanReview;
  isOpenAtFirst: boolean;
}): JSX.Element | null {
  const { tasks } = plan;
  if (tasks.length > MAX_TASKS || tasks.every(({ dependsOn }) => dependsOn.length === 0))
    return null;
  return (
    <Fold name="graph" summary="Dependencies" isOpenAtFirst={isOpenAtFirst}>
      <Graph plan={plan} />
    </Fold>
  );
}

function Graph({ plan }: { plan: PlanReview }): JSX.Element {
  const { tasks } = plan;
  const positions = positionsOf(tasks);
  const width = Math.max(...[...positions.values()].map(({ x }) => x)) + BOX.width + 2;
  const height = Math.max(...[...positions.values()].map(({ y }) => y)) + BOX.down;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard.
    <div class="card scrolls" tabIndex={0}>
      <svg
        class="graph"
        width={width}
        height={height}
        viewBox={`-1 -1 ${width} ${height}`}
        role="img"
        aria-label="The tasks' dependencies, from left to right"
      >
        {tasks.flatMap(({ id, dependsOn }) =>
          dependsOn.map((other) => (
            <path key={`${other} ${id}`} d={edge(positions.get(other), positions.get(id))} />
          )),
        )}
        {tasks.map((task) => {
          const { x, y } = positions.get(task.id) as Position;
          const state = stateOfTask(task, plan);
          return (
            <g key={task.id} class={toneOf(state)} transform={`translate(${x} ${y})`}>
              <title>{task.title}</title>
              <rect width={BOX.width} height={BOX.height} rx="7" />
              {/* Only the browser knows how wide a title's letters are. */}
              <foreignObject width={BOX.width} height={BOX.height}>
                <p class="label">
                  {task.id} · {state.replace('_', ' ')}
                </p>
                <p>{task.title}</p>
              </foreignObject>
            </g>
          );
        })}
      </svg>
    </div>
  );
}

/** Each task stands one column to the right of the last that it depends on. */
function positionsOf(tasks: TaskView[]): Map<string, Position> {
  const columns = new Map<string, number>();
  const columnOf = (id: string): number => {
    const dependsOn = tasks.find((task) => task.id === id)?.dependsOn ?? [];
    const column = columns.get(id) ?? Math.max(-1, ...dependsOn.map(columnOf)) + 1;
    columns.set(id, column);
    return column;
  };
  const rowsUsed: number[] = [];
  return new Map(
    tasks.map(({ id }) => {
      const column = columnOf(id);
      const row = rowsUsed[column] ?? 0;
      rowsUsed[column] = row + 1;
      return [id, { x: column * BOX.across, y: row * BOX.down }];
    }),
  );
}

function edge(from: Position | undefined, to: Position | undefined): string {
  if (!from || !to) return '';
  const middle = BOX.height / 2;
  const gap = BOX.across - BOX.width;
  const curveTo = (x: number, fromY: number, toY: number): string =>
    `C${x - gap / 2} ${fromY} ${x - gap / 2} ${toY} ${x} ${toY}`;
  const start = `M${from.x + BOX.width} ${from.y + middle}`;
  if (to.x - from.x === BOX.across)
    return `${start} ${curveTo(to.x, from.y + middle, to.y + middle)}`;
  // An edge that passed behind a box would seem to end there, so a long edge runs between the rows.
  const lane = from.y + (BOX.height + BOX.down) / 2;
  return `${start} ${curveTo(from.x + BOX.across, from.y + middle, lane)} H${to.x - gap} ${curveTo(to.x, lane, to.y + middle)}`;
}
