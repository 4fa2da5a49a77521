export const DAY_MS = 86_400_000;

/** The UTC date. */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
