const MARK = '\n… (cut)';

/** A text within a budget, ending at a whole line where it has one. */
export function cutLines(text: string, budget: number): string {
  if (text.length <= budget) return text;
  const start = text.slice(0, Math.max(0, budget - MARK.length));
  const lastBreak = start.lastIndexOf('\n');
  return `${lastBreak > 0 ? start.slice(0, lastBreak) : start}${MARK}`;
}
