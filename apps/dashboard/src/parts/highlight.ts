/** Cuts source code into lines of tokens. The page may write no HTML, so it takes a highlighter's tree. */
import { common, createLowlight } from 'lowlight';

/** The highlighter's regular expressions can be slow on a large or minified text. */
const MAX_TEXT_LENGTH = 500_000;
const MAX_LINE_LENGTH = 2000;

const lowlight = createLowlight(common);

export interface Token {
  text: string;
  /** A scope of highlight.js, such as `keyword`. */
  kind?: string;
  isMatch?: boolean;
}

export type Span = [start: number, end: number];

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

export function highlight(path: string, lines: string[]): Token[][] {
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? '';
  const text = lines.join('\n');
  const isTooLarge =
    text.length > MAX_TEXT_LENGTH || lines.some((line) => line.length > MAX_LINE_LENGTH);
  if (isTooLarge || !lowlight.registered(language)) return lines.map((line) => [{ text: line }]);

  const rows: Token[][] = [[]];
  const visit = (node: Node, kind?: string): void => {
    if (node.type === 'element') {
      const [scope = ''] = node.properties.className as string[];
      for (const child of node.children) visit(child, scope.replace('hljs-', ''));
    } else if (node.type === 'text') {
      for (const [at, piece] of node.value.split('\n').entries()) {
        if (at > 0) rows.push([]);
        rows.at(-1)?.push({ text: piece, kind });
      }
    }
  };
  for (const node of lowlight.highlight(language, text).children) visit(node);
  return rows;
}

/** Splits a line's tokens where the spans start and end, and marks those within. */
export function withMatches(tokens: Token[], spans: Span[]): Token[] {
  let start = 0;
  return tokens.flatMap(({ text, kind }) => {
    const from = start;
    start += text.length;
    const inside = spans.flat().filter((edge) => edge > from && edge < start);
    const cuts = [...new Set([from, ...inside, start])].sort((left, right) => left - right);
    return cuts.slice(0, -1).map((cut, at) => ({
      text: text.slice(cut - from, (cuts[at + 1] as number) - from),
      kind,
      isMatch: spans.some(([first, end]) => first <= cut && cut < end),
    }));
  });
}
