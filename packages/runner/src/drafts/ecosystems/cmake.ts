import type { BuildFolder } from '../build-folder.ts';
import type { Ecosystem, Proposal } from '../ecosystem.ts';

const CMAKE_FILE = /(?:^|\/)CMakeLists\.txt$|\.cmake$/;
const PROJECT = /^\s*project\s*\(\s*"?([\w-]*)/im;
const ENABLES_TESTING = /^\s*(?:enable_testing\s*\(|include\s*\(\s*CTest\b)/im;
const OPTION = /^\s*option\s*\(\s*(\w+)\s+"[^"]*"\s*(\w*)/gim;
/** Such as `SHOP_BUILD_TESTS`, but not `BUILD_FUZZ_TESTS` or `DISABLE_TESTS`. */
const TEST_OPTION =
  /^(?!DISABLE|NO_|SKIP|WITHOUT)(?:[A-Z\d]+_)?(?:(?:BUILD|ENABLE|WITH)_?)?(?:UNIT_?)?TEST(?:S|ING)?$/;

export const cmake: Ecosystem = {
  name: 'cmake',
  buildFiles: ['CMakeLists.txt'],
  sources: /\.(?:c|cc|cpp|cxx|h|hpp)$/,
  generated: [],
  async propose(folder) {
    const project = PROJECT.exec(folder.text)?.[1];
    if (project === undefined || isSubdirectory(folder)) return [];
    const texts = folder.paths
      .filter((path) => CMAKE_FILE.test(path))
      .map((path) => folder.read(path) ?? '');
    if (!texts.some((text) => ENABLES_TESTING.test(text))) return [];

    const hasBuild = folder.has('build/CMakeCache.txt');
    const isShown = hasBuild && (await folder.unignored(['build/'])).length > 0;
    const build = hasBuild && !isShown ? 'build' : '{builds}';
    const switches = testOptionsIn(folder.text, project).map((name) => `-D${name}=ON`);
    const command: Proposal['command'] = ['cmake', '-S', '.', '-B', build, ...switches];
    const summary = 'Build with CMake, and run the tests with CTest';
    return [
      { name: 'test', summary, command, testRunner: 'ctest', generated: isShown ? ['build'] : [] },
    ];
  },
};

function isSubdirectory(folder: BuildFolder): boolean {
  const names = folder.path.split('/');
  return folder.upwards.slice(1).some((above, steps) => {
    const text = folder.read(`${above}/CMakeLists.txt`) ?? '';
    const added = [...text.matchAll(/add_subdirectory\s*\(([^)]*)/gi)];
    return added.some(([, words = '']) =>
      words.split(/[\s/"]/).includes(names.at(-1 - steps) ?? ''),
    );
  });
}

/** The options that switch the tests on, and are not on by themselves. */
function testOptionsIn(text: string, project: string): string[] {
  const prefix = `${project.replaceAll('-', '_')}_`.toUpperCase();
  return [...text.matchAll(OPTION)].flatMap(([, name = '', initial = '']) =>
    TEST_OPTION.test(name.toUpperCase().replace(prefix, '')) && !/^(?:ON|TRUE)$/i.test(initial)
      ? [name]
      : [],
  );
}
