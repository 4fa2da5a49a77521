import { field, unlessLocal, valueKind } from './grammar-rules.ts';
import { matchesPath } from './import-rules.ts';
import type { Language } from './language.ts';
import { STAND_IN_NAME, shellTests, withTestsAsFunctions } from './shell-tests.ts';

export const shell: Language = {
  name: 'shell',
  endings: ['sh', 'bash', 'zsh', 'bats'],
  shebang: /^#!.*\b(?:ba|z|k|da)?sh\b/,
  parser: {
    // The build copies it beside the program.
    wasm: './tree-sitter-bash.wasm',
    definitions: {
      function_definition: (node) => {
        const name = field(node, 'name');
        return STAND_IN_NAME.test(name?.text ?? '') ? undefined : { name, kind: 'Function' };
      },
      variable_assignment: unlessLocal((node, surroundings) => {
        const name = field(node, 'name');
        // An assignment before a command lasts only for that command.
        if (name?.type !== 'variable_name' || node.parent?.type === 'command') return undefined;
        return { name, kind: valueKind(name, surroundings) };
      }),
    },
    comments: ['comment'],
    strings: ['string_content', 'raw_string', 'heredoc_content'],
    prepare: withTestsAsFunctions,
  },
  tests: shellTests,
  roles: { test: /\.bats$/ },
  imports: {
    calls:
      /(?<=(?:^|&&|\|\||;|\bthen)[ \t]{0,40})(source|\.)[ \t]{1,40}["']?([^\n;&|#]{1,400}?)["']?[ \t]{0,40}(?=$|[;&|#])/gm,
    moduleOf: (file) => file,
    resolves: (site, { file }) => matchesPath(site, file),
    crossesLanguages: true,
  },
  // Neither `build-all` nor `/tmp/build` is `build`, but `$build/x` is.
  isPartOfLongerName(text, start, end) {
    const isVariable = /\$\{?$/.test(text.slice(Math.max(0, start - 2), start));
    return !isVariable && /[-/.]/.test(text.charAt(start - 1) + text.charAt(end));
  },
};
