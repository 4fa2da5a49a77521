/** Vue and Svelte files: scripts, among markup that holds expressions. */
import { posix as path } from 'node:path';
import { type Embedded, firstAbove, type Stretch } from '../symbols/source-text.ts';
import { closingBracket, field, type Grammar, unlessLocal } from './grammar-rules.ts';
import { typescript } from './javascript.ts';
import { kebabCase, pascalCase } from './javascript-modules.ts';
import type { Language } from './language.ts';

/** A comment, a brace, or the name in an opening tag. */
const MARKUP = /<!--[\s\S]*?(?:-->|$)|\{|<([A-Za-z][\w.:-]*)/g;
/** Within a tag: its end, a brace, or an attribute with its quoted value. */
const IN_TAG = /\/?>|\{|([^\s=>{}"'/]+)(?:\s*=\s*("[^"]*"|'[^']*'))?/g;
const SCRIPT_LANGUAGE = /^(?:[jt]sx?|(?:java|type)script)$/;
const SCRIPT_TYPE = /^(?:module|(?:text|application)\/(?:babel|(?:java|type)script))$/;
const VUE_DIRECTIVE = /^(?:v-|[:@#])|^slot-scope$/;
const SVELTE_DIRECTIVE = /^(?:use|transition|in|out|animate|bind|class):(?=[\w$]+(?:\||$))/;
const SVELTE_KEYWORD = /^\s*[#:/@]\w+(?: if\b)?/;
/** The parts of a template that declare names: loops, slots, snippets and the parameters of arrows. */
const BINDINGS =
  /v-for=["'][^"']{1,200}? (?:in|of) |(?:\s#|v-slot|slot-scope)[\w:.[\]-]{0,80}="[^"]{1,200}"|\{#each [^\n]{1,200}? as ([^\n(]{1,200}\})|\{(?::then|:catch|#snippet|@const) [^=\n]{1,200}|\slet:[^\s>]{1,80}|(?:\([^()]{0,200}\)|\b\w{1,80}) ?=>/g;

const MAX_EXPRESSION_LENGTH = 4000;
/** Each costs a search for its end, so after this many no further brace is read. */
const MAX_UNCLOSED = 100;

type Flavour = 'vue' | 'svelte';

/** Reads a component's markup once, from its start. */
class ComponentReader {
  private readonly code: Stretch[] = [];
  private readonly expressions: Stretch[] = [];
  private readonly tags: NonNullable<Embedded['tags']> = [];
  private unclosedCount = 0;
  private hasJsx = false;
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly flavour: Flavour,
  ) {}

  read(): Embedded {
    const { text, code, expressions, tags } = this;
    for (let found = this.next(MARKUP); found; found = this.next(MARKUP)) {
      if (found[1]) this.readTag(found[1]);
      else if (found[0] === '{') this.readBraces(found.index);
    }
    const edges = code.flatMap(({ start, end }) => [start, end]);
    const isInMarkup = ({ index }: RegExpExecArray): boolean => firstAbove(edges, index) % 2 === 0;
    const bindings = [...text.matchAll(BINDINGS)].filter(isInMarkup);
    const ownNames = bindings.flatMap(([all, names = all]) => names.match(/[\w$]+/g) ?? []);
    return { code, expressions, tags, ownNames, language: this.hasJsx ? 'tsx' : undefined };
  }

  private next(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    this.at = found ? pattern.lastIndex : this.text.length;
    return found;
  }

  private readTag(name: string): void {
    const place = { start: this.at - name.length, end: this.at };
    const isVueComponent = this.flavour === 'vue' && /^[A-Z][\w-]*$|-/.test(name);
    if (isVueComponent) this.tags.push({ ...place, name: pascalCase(name) });
    if (isVueComponent || /^[A-Z]|\./.test(name)) this.expressions.push(place);
    const attributes = new Map<string, string>();
    let found = this.next(IN_TAG);
    for (; found && !/^\/?>$/.test(found[0]); found = this.next(IN_TAG)) {
      const [, key, quoted = ''] = found;
      if (key === undefined) this.readBraces(found.index);
      else {
        attributes.set(key, quoted.slice(1, -1));
        this.readAttribute(key, found.index, this.at - quoted.length);
      }
    }
    // The template of Vue may be in another language, such as Pug, whose words all count.
    const isRaw = name === 'template' && (attributes.get('lang') ?? 'html') !== 'html';
    if (found?.[0] !== '>' || (name !== 'script' && name !== 'style' && !isRaw)) return;

    const start = this.at;
    const end = this.next(new RegExp(`</${name}\\s*>`, 'g'))?.index ?? this.text.length;
    const language = attributes.get('lang') ?? 'js';
    const isCode =
      SCRIPT_LANGUAGE.test(language) && SCRIPT_TYPE.test(attributes.get('type') ?? 'module');
    if (isRaw) this.expressions.push({ start, end });
    if (name !== 'script' || !isCode) return;
    this.code.push({ start, end });
    this.hasJsx ||= language.endsWith('sx');
  }

  /** The value runs from `valueStart` to the present place, with its quotes. */
  private readAttribute(key: string, start: number, valueStart: number): void {
    const end = this.at;
    if (this.flavour === 'vue') {
      // `:price` alone stands for `:price="price"`.
      if (valueStart === end && key.startsWith(':')) this.expressions.push({ start, end });
      else if (valueStart < end && (VUE_DIRECTIVE.test(key) || key === 'ref'))
        this.expressions.push({ start: valueStart + 1, end: end - 1 });
      return;
    }
    const prefix = SVELTE_DIRECTIVE.exec(key)?.[0];
    const isShorthand =
      prefix && (this.text[start + key.length] !== '=' || !/^(?:bind|class)/.test(key));
    if (isShorthand)
      this.expressions.push({ start: start + prefix.length, end: start + key.length });
    // An expression in a value may hold that value's quote, so the braces decide where it ends.
    const brace = this.text.slice(valueStart, end).indexOf('{');
    if (brace < 0) return;
    this.at = valueStart + brace;
    const stop = new RegExp(`[{${this.text[valueStart]}]`, 'g');
    for (let found = this.next(stop); found?.[0] === '{'; found = this.next(stop))
      this.readBraces(found.index);
  }

  private readBraces(open: number): void {
    const { text } = this;
    if (this.flavour === 'vue' && text[open + 1] !== '{') return;
    if (this.unclosedCount > MAX_UNCLOSED) return;
    const end = closingBracket(text, open, MAX_EXPRESSION_LENGTH);
    // A brace that nothing closes is being typed. Only its line is lost.
    if (end < text.length) this.at = end + 1;
    else {
      this.unclosedCount++;
      this.next(/\n/g);
    }
    const keyword = SVELTE_KEYWORD.exec(text.slice(open + 1, Math.min(end, open + 40)))?.[0] ?? '';
    this.expressions.push({ start: open + 1 + keyword.length, end: Math.min(end, this.at) });
  }
}

function component(flavour: Flavour): Language {
  const { parser, scopes, imports, isPartOfLongerName } = typescript;
  return {
    name: flavour,
    endings: [flavour],
    embedded: (text) => new ComponentReader(text, flavour).read(),
    parser,
    scopes,
    imports,
    isPartOfLongerName,
  };
}

export const vue: Language = {
  ...component('vue'),
  imports: typescript.imports && {
    ...typescript.imports,
    // A component that is registered for the whole application needs no import.
    reach: undefined,
    otherNamesOf(target, root) {
      const name = pascalCase(path.basename(target.module));
      return [name, kebabCase(name), ...(typescript.imports?.otherNamesOf?.(target, root) ?? [])];
    },
  },
  alsoUsedAs: (name) => (/^[A-Z]\w*[A-Z]/.test(name) ? [kebabCase(name)] : []),
};

/** `$: total = …` declares a variable, unless a `let` has done so. */
const reactiveVariable = unlessLocal((node) => {
  const name = field(field(node, 'body')?.firstNamedChild, 'left');
  if (field(node, 'label')?.text !== '$' || name?.type !== 'identifier') return undefined;
  const earlier = node.parent?.descendantsOfType(
    'variable_declarator',
    undefined,
    node.startPosition,
  );
  const isDeclared = earlier?.some((each) => field(each, 'name')?.text === name.text);
  return isDeclared ? undefined : { name, kind: 'Variable', body: null };
});

const script = typescript.parser as Grammar;

export const svelte: Language = {
  ...component('svelte'),
  parser: {
    ...script,
    definitions: { ...script.definitions, labeled_statement: reactiveVariable },
  },
  // `$cart` is the value of the store `cart`.
  isPartOfLongerName: (text, start, end) =>
    text[end] === '$' || /[\w$.]\$$/.test(text.slice(Math.max(0, start - 2), start)),
};
