import { HubError } from './errors.ts';

export const OUT_OF_TIME = 'Time ran out. Repeat the call, or narrow it.';

/** For long work that stops by itself. */
export function checkDeadline(deadline: number): void {
  if (Date.now() <= deadline) return;
  throw new HubError('deadline_exceeded', OUT_OF_TIME);
}

/** Waits for `work` until `deadline` (epoch ms), then gives undefined. The work itself goes on. */
export async function untilDeadline<Value>(
  work: Promise<Value>,
  deadline: number,
): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.max(0, deadline - Date.now()));
  });
  try {
    return await Promise.race([work, overdue]);
  } finally {
    clearTimeout(timer);
  }
}
