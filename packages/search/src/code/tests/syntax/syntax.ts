import { preview, sha256Hex } from '@repohub/core';
import type { SourceText } from '../../symbols/source-text.ts';

const HASH_LENGTH = 24;
const MAX_PLAIN_FORM = 120;
export const QUOTE_LENGTH = 80;

export function hashOf(...parts: string[]): string {
  return sha256Hex(parts.join('\0')).slice(0, HASH_LENGTH);
}

/** A node of a syntax tree, without what only concerns layout: comments, commas and brackets. */
export class Syntax {
  /** Its role in its parent, by the grammar. */
  field: string | undefined;
  parent: Syntax | undefined;
  children: Syntax[] = [];
  /** What a leaf says, however it is spelled. */
  value = '';
  /** Its children are the rows of a table, each of which is a case of its own. */
  isTable = false;
  /** For the stand-in of a test that was cut out of the code around it: that test. */
  standsFor: Syntax | undefined;
  private knownForm: string | undefined;

  constructor(
    /** The grammar's type. A keyword or an operator is a `token`. */
    public type: string,
    readonly source: SourceText,
    public start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get quote(): string {
    return preview(this.text, QUOTE_LENGTH);
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  /** The children but for keywords and operators. */
  get parts(): Syntax[] {
    return this.children.filter(({ type }) => type !== 'token');
  }

  /** It is equal for code that differs only in layout. The tree must not change once this is read. */
  get form(): string {
    if (this.knownForm === undefined) {
      const inner = this.children.map((child) => child.form).join('\x01');
      const whole = `${this.type}\x02${this.value}${inner}\x03`;
      this.knownForm = whole.length > MAX_PLAIN_FORM ? hashOf(whole) : whole;
    }
    return this.knownForm;
  }

  child(field: string): Syntax | undefined {
    return this.children.find((child) => child.field === field);
  }

  childrenAt(field: string): Syntax[] {
    return this.children.filter((child) => child.field === field);
  }

  childOfType(type: string): Syntax | undefined {
    return this.children.find((child) => child.type === type);
  }

  hasToken(token: string): boolean {
    return this.children.some(({ type, value }) => type === 'token' && value === token);
  }

  /** Makes these its children. */
  holding(children: Syntax[]): this {
    this.children = children;
    for (const child of children) child.parent = this;
    return this;
  }

  /** A new leaf in the same place and role. */
  remade(type: string, value = ''): Syntax {
    const made = new Syntax(type, this.source, this.start, this.end);
    made.field = this.field;
    made.value = value;
    return made;
  }

  /** A new leaf for a stretch of its text that the grammar has no node for. */
  leafAt(offset: number, length: number, value: string): Syntax {
    const leaf = new Syntax('text', this.source, this.start + offset, this.start + offset + length);
    leaf.value = value;
    return leaf;
  }

  /** Itself and what it holds, in the order of the text. It looks only into what it `enters`. */
  all(enters: (node: Syntax) => boolean = () => true): Syntax[] {
    const found: Syntax[] = [];
    const visit = (node: Syntax): void => {
      found.push(node);
      if (enters(node)) for (const child of node.children) visit(child);
    };
    visit(this);
    return found;
  }

  /** What holds it, from the inside out, up to but without `limit`. */
  ancestors(limit?: Syntax): Syntax[] {
    const found: Syntax[] = [];
    for (let outer = this.parent; outer && outer !== limit; outer = outer.parent) found.push(outer);
    return found;
  }
}
