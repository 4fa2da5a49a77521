import { CST, Lexer, Parser } from 'yaml';
import { MAX_DEPTH } from './limits.ts';

/** Several times what the largest valid manifest has. */
const MAX_TOKENS = 50_000;

export interface YamlExcess {
  /** A clause, such as "nests more than 64 deep". */
  cause: string;
  line: number;
}

/**
 * Says why a text must not be parsed, if it must not. The library recurses, and V8 ends
 * the whole process if the stack runs out while it compiles a regex, so the overflow cannot be caught.
 */
export function yamlExcess(source: string, maxTokens = MAX_TOKENS): YamlExcess | undefined {
  let line = 1;
  const parser = new Parser(() => line++);
  let tokens = 0;
  for (const token of new Lexer().lex(source)) {
    if (++tokens > maxTokens) return { cause: `has over ${maxTokens} YAML tokens`, line: 1 };
    // The parser takes the token only as its results are read.
    Array.from(parser.next(token));
    if (parser.stack.filter(CST.isCollection).length > MAX_DEPTH)
      return { cause: `nests more than ${MAX_DEPTH} deep`, line };
  }
  return undefined;
}
