/** Says from Git's diff alone whether a commit touches tests or their set-up. It shares nothing with the hub. */

const TEST_PATH =
  /(?:^|\/)(?:tests?|spec|__tests__|testdata)\/|(?:^|\/)test_|[._](?:test|spec)\.|\.snap$/;
const ONLY_SET_UP =
  /(?:^|\/)(?:conftest\.py|pytest\.ini|(?:vitest|jest)\.config\.\w+|\.mocharc\.\w+)$/;
const PARTLY_SET_UP =
  /(?:^|\/)(?:pyproject\.toml|setup\.cfg|tox\.ini|package\.json|Cargo\.toml|Makefile|vite\.config\.\w+)$/;
/** A line of such a file that names one of these is taken for set-up. A runner's version is not. */
const SET_UP_LINE =
  /addopts|testpaths|filterwarnings|\[.*pytest.*\]$|"(?:pre|post)?test[\w:]*":|\b(?:auto|doc)?tests? ?[=:]|harness|^.default =|^.members/m;

export type Reach = 'neither' | 'adds to tests' | 'changes tests or set-up';

export function reachOf(git: (...words: string[]) => string, commit: string): Reach {
  const diff = (...words: string[]): string =>
    git('diff', '--no-renames', `${commit}^`, commit, ...words);
  const reaches = diff('--name-status')
    .split('\n')
    .map((line): Reach => {
      const [status, file = ''] = line.split('\t');
      if (ONLY_SET_UP.test(file)) return 'changes tests or set-up';
      if (status === 'A' || file === '') return 'neither';
      const lines = diff('--unified=0', '--', file)
        .split('\n')
        .filter((one) => /^[-+](?![-+]{2} )/.test(one));
      if (PARTLY_SET_UP.test(file))
        return SET_UP_LINE.test(lines.join('\n')) ? 'changes tests or set-up' : 'neither';
      const holdsTests =
        TEST_PATH.test(file) ||
        (file.endsWith('.rs') && git('show', `${commit}^:${file}`).includes('#[test]'));
      if (!holdsTests) return 'neither';
      return lines.some((one) => one.startsWith('-')) ? 'changes tests or set-up' : 'adds to tests';
    });
  return (
    (['changes tests or set-up', 'adds to tests'] as const).find((one) => reaches.includes(one)) ??
    'neither'
  );
}
