import type { Finding } from '@repohub/core';
import { hashOf } from '../syntax/syntax.ts';
import type { Difference } from './differences.ts';

interface Subject {
  file: string;
  test?: string;
  /** What is doubted, as it is now. */
  content: string[];
  ifCalled?: string;
}

/** Collects findings, each once, however many tests lead to it. */
export class Findings {
  private readonly byContent = new Map<string, Finding>();

  add({ code, why, at }: Difference, { file, test, content: parts, ifCalled }: Subject): void {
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
    if (!this.byContent.has(content)) this.byContent.set(content, finding);
  }

  get count(): number {
    return this.byContent.size;
  }

  list(): Finding[] {
    return [...this.byContent.values()];
  }
}
