import { posix as path } from 'node:path';
import type { Layout, ModuleFinder } from '../references/scope-rules.ts';
import { declarersAmong, namespaceIn } from './class-scopes.ts';

/** The name after a keyword, past any type parameters and receiver. */
const HEAD =
  /\b(?:class|interface|object|enum|record|typealias|(?:fun|va[lr])(?: ?<[^(\n]{1,200}?>(?= ))?(?: [^\n=:{]{1,200}?\.(?=\w+ ?[(:\n]))?) ?(?<=[ .])(\w+)/g;

/**
 * A package may lie in any folder. It is looked for in those that end in its last part, in those at the top of
 * a source set, which may stand for the project's root package, and beside the importer.
 */
export function kotlinModules(layout: Layout): ModuleFinder {
  const files = layout.filesBelow('.').filter((file) => /\.(?:kt|java)$/.test(file));
  const packages = new Map<string, (name: string) => string[]>();
  const declarersIn = (
    key: string,
    namespace: string,
    isCandidate: (folder: string) => boolean,
  ) => {
    const isOwn = (file: string): boolean =>
      isCandidate(path.dirname(file)) && namespaceIn(layout.textOf(file)) === namespace;
    const declarers = packages.get(key) ?? declarersAmong(files.filter(isOwn), HEAD, layout);
    packages.set(key, declarers);
    return declarers;
  };
  return (namespace, importer) => ({
    files: [],
    filesDeclaring(key) {
      const name = key.replace(/^\./, '');
      const last = namespace.split('.').at(-1);
      const isUsual = (folder: string): boolean =>
        [last, 'kotlin', 'java', 'src', '.'].includes(
          path.basename(folder).split('.').at(-1) || '.',
        );
      const usual = declarersIn(namespace, namespace, isUsual)(name);
      const own = path.dirname(importer);
      if (isUsual(own)) return usual;
      return [
        ...usual,
        ...declarersIn(`${namespace} ${own}`, namespace, (folder) => folder === own)(name),
      ];
    },
  });
}
