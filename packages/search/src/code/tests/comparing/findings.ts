import type { Finding } from '@repohub/core';
import { hashOf, type Syntax } from '../syntax/syntax.ts';
import type { Difference } from './differences.ts';

interface Subject {
  file: string;
  test?: string;
  /** What is doubted, as it is now. */
  content: string[];
  /** The code in question, where a file may have the same code in several places. */
  node?: Syntax;
  ifCalled?: string;
}

/** Collects findings, each once, however many tests lead to it. */
export class Findings {
  private readonly byContent = new Map<string, Map<Syntax | undefined, Finding>>();

  add(
    { code, why, at }: Difference,
    { file, test, content: parts, node, ifCalled }: Subject,
  ): void {
    const content = hashOf(code, file, test ?? '', ...parts);
    const finding = {
      code,
      file,
      ...(test && { test }),
      ...(at && { line: at.line }),
      why,
      content,
      ...(ifCalled && { ifCalled }),
    };
    const alike = this.byContent.get(content) ?? new Map<Syntax | undefined, Finding>();
    if (!alike.has(node)) this.byContent.set(content, alike.set(node, finding));
  }

  get count(): number {
    return this.byContent.size;
  }

  /** Whoever accepts an edit in one place has not accepted the same edit in more places. */
  list(): Finding[] {
    return [...this.byContent].flatMap(([content, alike]) =>
      [...alike.values()].map((finding, at) =>
        alike.size > 1
          ? { ...finding, content: hashOf(content, `${at} of ${alike.size}`) }
          : finding,
      ),
    );
  }
}
