/** Readers for the formats that configurations come in. Each throws for a text that is not of its format. */
import { isRecord, MAX_DEPTH } from '@repohub/core';
import { yamlExcess } from '@repohub/core/yaml';
import sax from 'sax';
import { parse as parseYamlText } from 'yaml';
import type { Setting } from './settings.ts';

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}

export function listAt(value: unknown, ...keys: string[]): unknown[] {
  return [valueAt(value, ...keys) ?? []].flat();
}

export function parseYaml(text: string): unknown {
  const excess = yamlExcess(text);
  if (excess) throw new SyntaxError(`The text ${excess.cause}.`);
  return parseYamlText(text, { logLevel: 'error' }) ?? {};
}

/**
 * The keys of one section of an INI file, where `''` is what precedes all sections. As in Python,
 * a line that is indented further than its key goes on with that key's value.
 */
export function iniSection(text: string, wanted: string): Setting[] {
  const settings: Setting[] = [];
  let section = '';
  let open: { setting: Setting; indent: number } | undefined;
  for (const line of text.split('\n')) {
    const [indent, content] = [line.search(/\S/), line.trim()];
    if (content === '' || /^[#;]/.test(content)) continue;
    if (open && indent > open.indent && wanted !== '') {
      open.setting.value = `${open.setting.value} ${content}`.trim();
    } else if (content.startsWith('[')) {
      section = content.slice(1, content.indexOf(']')).trim();
      open = undefined;
    } else {
      const [name = ''] = content.split(/[=:]/, 1);
      open = {
        setting: { name: name.trim(), value: content.slice(name.length + 1).trim() },
        indent,
      };
      if (section === wanted) settings.push(open.setting);
    }
  }
  return settings;
}

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: XmlElement[];
}

/** Gives the top element. */
export function parseXml(text: string): XmlElement {
  const document: XmlElement = { name: '', attributes: {}, text: '', children: [] };
  const open = [document];
  const current = (): XmlElement => open.at(-1) ?? document;
  const parser = sax.parser(true, { trim: true, normalize: true });
  parser.onopentag = ({ name, attributes }) => {
    if (open.length > MAX_DEPTH) throw new SyntaxError('The XML nests too deep.');
    const element = { name, attributes, text: '', children: [] } as XmlElement;
    current().children.push(element);
    open.push(element);
  };
  parser.onclosetag = () => open.pop();
  parser.ontext = (more) => {
    current().text += more;
  };
  parser.oncdata = parser.ontext;
  parser.onerror = (error) => {
    throw error;
  };
  parser.write(text).close();
  return document.children[0] ?? document;
}

/** A setting for each attribute and each innermost element, named by the elements around it. */
export function xmlSettings(element: XmlElement, name = element.name): Setting[] {
  const { attributes, text, children } = element;
  const own = Object.entries(attributes).map(([key, value]) => ({ name: `${name}.${key}`, value }));
  if (children.length === 0 && (text !== '' || own.length === 0)) own.push({ name, value: text });
  return [...own, ...children.flatMap((child) => xmlSettings(child, `${name}.${child.name}`))];
}
