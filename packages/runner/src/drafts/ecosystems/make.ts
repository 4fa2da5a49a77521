import { type Ecosystem, proposal } from '../ecosystem.ts';
import { isNamedLikeCheck, mainNamesOf } from '../task-names.ts';

const RULE = /^([A-Za-z0-9][\w.\- \t]*)::?(?![:=])/gm;
const PHONY_RULE = /^\.PHONY[ \t]*:(.*)$/gm;

export const make: Ecosystem = {
  name: 'make',
  buildFiles: ['GNUmakefile', 'makefile', 'Makefile'],
  sources: /\.(?:c|cc|cpp|h|hpp)$/,
  generated: ['**/*.o'],
  wrapsOthers: true,
  propose(folder) {
    const joined = folder.text.replace(/\\\n/g, ' ');
    const namesIn = (rule: RegExp): string[] =>
      [...joined.matchAll(rule)].flatMap(([, names = '']) => names.trim().split(/\s+/));
    const phony = new Set(namesIn(PHONY_RULE));
    // Many tasks are not marked phony, and only a dot then tells a file from a task.
    const isTask = (target: string): boolean => phony.has(target) || !target.includes('.');
    const targets = [...new Set(namesIn(RULE))].filter(isTask).filter(isNamedLikeCheck);
    const mainNames = mainNamesOf(targets, { test: ['check'] });
    return targets.map((target) =>
      proposal(
        mainNames.get(target) ?? target,
        `The Makefile's ${target} target`,
        `make ${target}`,
      ),
    );
  },
  // A Makefile further down is mostly called by the one above it.
  covers: () => true,
};
