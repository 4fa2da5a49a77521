import type { TaskView } from '@repohub/workplan';
import type { JSX } from 'preact';
import { toneOf } from '../parts.tsx';

/** A larger plan is clearer as its list, which names every dependency too. */
const MAX_TASKS = 60;
const BOX = { width: 176, height: 46, across: 220, down: 60 };
const MAX_TITLE_LENGTH = 22;

interface Position {
  x: number;
  y: number;
}

/** For a completed task, its evidence says more than its status. */
export function stateOf({ status, evidence }: TaskView): string {
  return status === 'completed' ? evidence : status;
}

export function TaskGraph({ tasks }: { tasks: TaskView[] }): JSX.Element | null {
  if (tasks.length > MAX_TASKS || tasks.every(({ dependsOn }) => dependsOn.length === 0))
    return null;
  const positions = positionsOf(tasks);
  const width = Math.max(...[...positions.values()].map(({ x }) => x)) + BOX.width + 2;
  const height = Math.max(...[...positions.values()].map(({ y }) => y)) + BOX.down;
  return (
    <div class="card scrolls">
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
          const letters = [...task.title];
          return (
            <g key={task.id} class={toneOf(stateOf(task))} transform={`translate(${x} ${y})`}>
              <title>{task.title}</title>
              <rect width={BOX.width} height={BOX.height} rx="7" />
              <text x="10" y="18" class="label">
                {task.id} · {stateOf(task).replace('_', ' ')}
              </text>
              <text x="10" y="36">
                {letters.length > MAX_TITLE_LENGTH
                  ? `${letters.slice(0, MAX_TITLE_LENGTH - 1).join('')}…`
                  : task.title}
              </text>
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
