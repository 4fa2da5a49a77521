/** Reads a profile's YAML so that no way of saving or typing it silently admits other callers. */
import { yamlExcess } from '@repohub/core/yaml';
import { isNode, isScalar, isSeq, type Pair, parseDocument, visit } from 'yaml';

/** If an entry of a list leaves one of these keys out, it means "no limit". */
const LIMITS_OF_AN_ENTRY = ['projects', 'scopes', 'callers'];

export function parseProfileYaml(text: string): unknown {
  // The parser takes a lone CR for part of a line, so an opening comment would hide the whole file.
  const source = text.replace(/\r\n?/g, '\n');
  // A large team's list of people may be long. The file's size bounds it.
  const excess = yamlExcess(source, Number.POSITIVE_INFINITY);
  if (excess) throw new Error(`it ${excess.cause}, at line ${excess.line}`);

  const document = parseDocument(source);
  const [problem] = document.errors;
  if (problem) throw problem;

  visit(document, {
    Scalar(_key, node) {
      // A provider's id may have leading zeros, or more digits than a number holds.
      if (typeof node.value === 'number' && /^\d+$/.test(node.source ?? ''))
        node.value = node.source;
    },
    Pair(_key, pair, ancestors) {
      const name = isScalar(pair.key) ? String(pair.key.value) : '';
      const isLimit =
        name === 'subjects' || (ancestors.some(isSeq) && LIMITS_OF_AN_ENTRY.includes(name));
      if (isLimit && isBlank(pair))
        throw new Error(
          `${name} has no value. List what it allows, or remove the key to allow all`,
        );
    },
  });
  return document.toJS();
}

/**
 * A value is blank when, say, all its items are commented out. `[]` is not blank: it allows
 * nothing.
 */
function isBlank({ value }: Pair): boolean {
  const items = isSeq(value) ? value.items : [value];
  const isEmpty = (item: unknown): boolean =>
    !isNode(item) || (isScalar(item) && (item.value ?? '') === '');
  return items.length > 0 && items.every(isEmpty);
}
