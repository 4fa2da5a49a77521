/** Finds modules where Python would, with each of the project's packages installed. */
import { posix as path } from 'node:path';
import type { Layout, Module, ModuleFinder } from '../references/scope-rules.ts';

export const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg'];
export function pythonModules(layout: Layout): ModuleFinder {
  const moduleAt = (stem: string): Module | undefined => {
    const names = [`${stem}/__init__.py`, `${stem}.py`, `${stem}/__init__.pyi`, `${stem}.pyi`];
    const file = names.map(path.normalize).find((name) => layout.has(name));
    const isFolder = layout.filesIn(stem).length > 0;
    if (!file && !isFolder) return undefined;
    return { files: file ? [file] : [], child: (name) => moduleAt(path.join(stem, name)) };
  };
  const projects = MANIFESTS.flatMap((name) => layout.filesNamed(name)).map(path.dirname);
  const shared = ['.', ...projects].flatMap((folder) =>
    ['src', '.', 'lib'].map((below) => path.join(folder, below)),
  );

  return (specifier, importer) => {
    const dotted = specifier.replace(/^\.+/, '');
    const levels = specifier.length - dotted.length;
    const relative = dotted.replaceAll('.', '/');
    if (levels > 0)
      return moduleAt(path.join(importer, '../'.repeat(levels), relative, '.').replace(/\/$/, ''));
    // Python looks in the folder above the importer's outermost package, and in what is installed.
    const above: string[] = [];
    for (let folder = path.dirname(importer); folder !== '.'; folder = path.dirname(folder))
      if (!layout.has(`${folder}/__init__.py`)) above.push(folder);
    const found = [...above, ...shared].flatMap((top) => moduleAt(path.join(top, relative)) ?? []);
    return found.find(({ files }) => files.length > 0) ?? found[0];
  };
}
