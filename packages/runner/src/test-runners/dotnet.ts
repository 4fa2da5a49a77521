import { Sources } from './sources.ts';
import type { Target, TestRunner } from './test-runner.ts';

const PROJECT = /\.(?:cs|fs|vb)proj$/;
const PROJECT_OR_SOLUTION = /\.(?:(?:cs|fs|vb)proj|sln[xf]?)$/;
const NAMESPACE = /^\s*namespace\s+([\w.]+)/im;
const TYPE = /^[ \t]*(?:\[.*\][ \t]*)?(?:\w+[ \t]+)*?(?:class|module|type)[ \t]+([\w.]+)/gim;

export const dotnet: TestRunner = {
  takesTurns: true,
  invoke(request) {
    const { argv, target, filter, folders } = request;
    const { project, classes } = selectionOf(target, new Sources(request));
    const conditions = [classes, filter && conditionFor(filter)].filter(Boolean);
    return {
      argv: [
        ...(project
          ? [...argv.filter((word) => !PROJECT_OR_SOLUTION.test(word)), `./${project}`]
          : argv),
        ...['--nologo', '--logger', 'trx', '--results-directory', folders.reports],
        ...(conditions.length > 0
          ? ['--filter', conditions.map((one) => `(${one})`).join('&')]
          : []),
      ],
      // Build servers stay in the run's process group, and would end with it while others use them.
      env: { MSBUILDDISABLENODEREUSE: '1', UseSharedCompilation: 'false', DOTNET_NOLOGO: '1' },
    };
  },
};

function selectionOf(
  target: Target | undefined,
  sources: Sources,
): { project?: string; classes?: string } {
  if (!target || target.path === '.') return {};
  if (!target.isFolder && PROJECT_OR_SOLUTION.test(target.path)) return { project: target.path };
  const below = sources.filesOf(target, PROJECT);
  if (below.length === 1) return { project: below[0] };
  const names = sources.filesOf(target, /\.(?:cs|fs|vb)$/).flatMap((file) => {
    const text = sources.textOf(file);
    const namespace = NAMESPACE.exec(text)?.[1];
    return [...text.matchAll(TYPE)].map(([, name]) => [namespace, name].filter(Boolean).join('.'));
  });
  // A nested class follows a plus sign.
  const conditions = [...new Set(names)].flatMap((name) => [`${name}.`, `${name}+`]);
  return {
    project: below.length === 0 ? sources.nearest(target, PROJECT) : undefined,
    classes:
      conditions.map((start) => `FullyQualifiedName~${start}`).join('|') || 'FullyQualifiedName=-',
  };
}

/** Only `FullyQualifiedName` is known to every framework, and most leave a test's arguments out of it. */
function conditionFor(filter: string): string {
  // Arguments pass through MSBuild, which gives commas, semicolons and quotes a meaning.
  const name = filter.replace(/(?<=\w) ?\(.*/, '').replace(/[\\()&|=!~]/g, '\\$&');
  const value = name.replace(/[%,;"]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return `FullyQualifiedName~${value}`;
}
