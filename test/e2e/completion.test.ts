import { describe, expect, it } from 'vitest';
import { candidatesFor } from '../../apps/cli/src/completion/candidates.ts';
import { createProgram } from '../../apps/cli/src/program.ts';
import { programsOnPath } from '../../packages/core/src/toolchains.ts';
import { Newcomer } from '../support/newcomer.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();

const wordsFor = (line, program = createProgram()) =>
  candidatesFor(program, line.split(' ')).map(({ word }) => word);

it.each([
  ['pla', ['plan']],
  ['compl', ['completion']],
  ['plan re', ['report', 'recover']],
  ['--state-dir plan pro', ['project']],
  ['plan --project report ac', ['accept']],
  ['plan plan_4f re', []],
  ['help pla', ['plan']],
  ['plan report --ch', ['--check']],
  ['plan report --st', ['--state-dir']],
  ['init --no-c', ['--no-connect', '--no-catalog']],
  ['serve --on', []],
  ['connect c', ['codex', 'claude']],
  ['connect codex ', []],
  ['connect --project --pri', ['--print']],
  ['serve --watcher n', ['native']],
  ['serve --watcher=n', ['--watcher=native']],
  ['serve --workspace ', []],
  ['grep -- --', []],
])('completes "%s"', (line, words) => {
  expect(wordsFor(line)).toEqual(words);
});

it('knows a new command and its flags without being told', () => {
  const program = createProgram();
  program.subcommand('zebra', 'is new').option('--stripes');
  expect(candidatesFor(program, ['z'])).toEqual([{ word: 'zebra', meaning: 'is new' }]);
  expect(wordsFor('zebra --str', program)).toEqual(['--stripes']);
});

/** Each loads the script, has the shell complete `$LINE`, and prints what the shell offers. */
const DRIVERS = {
  bash: `eval "$(repohub completion bash)"
    COMP_LINE="$LINE --after-the-cursor" COMP_POINT=\${#LINE}
    [[ $(complete -p repohub) =~ -F\\ ([^ ]+) ]] && "\${BASH_REMATCH[1]}"
    echo "\${COMPREPLY[@]}"`,
  fish: 'repohub completion fish | source; complete -C "$LINE"',
  // zsh completes only at a terminal. Tab puts a single candidate into the line, which then prints itself.
  zsh: `zmodload zsh/zpty
    repohub completion zsh > _repohub
    zpty shell zsh -f -i
    zpty -w shell 'fpath=($PWD $fpath); autoload -U compinit; compinit -u -D; bindkey -e; echo REA""DY'
    zpty -r shell seen '*READY*'
    zpty -w shell "$LINE"$'\\t\\C-aecho GO""T \\C-e EN""D'
    zpty -r shell seen '*GOT *END*'
    zpty -d shell
    print -r -- "\${seen##*GOT }"`,
};

describe.each(Object.entries(DRIVERS))('in %s', (shell, driver) => {
  const isInstalled = programsOnPath(shell, process.env.PATH ?? '').length > 0;
  // Bash's fallback to files is readline's work, which only a terminal would show.
  const files = shell === 'bash' ? [] : [['repohub serve --profile my-pro', 'my-profile.yaml']];

  it
    .runIf(isInstalled)
    .each([
      ['repohub --state-dir a:b plan rep', 'report'],
      ['repohub serve --watcher=na', 'native'],
      ['repohub init --embeddings ', 'off'],
      ...files,
    ])('completes "%s"', async (line, word) => {
    const person = new Newcomer(sandbox);
    writeFiles(person.home, { driver, 'my-profile.yaml': '' });
    const { output } = await person.type(`LINE='${line}' TERM=dumb ${shell} driver`);
    expect(output).toMatch(new RegExp(`\\b${word}\\s`));
  });
});
