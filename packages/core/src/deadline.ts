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
