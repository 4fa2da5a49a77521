const { isTargeted, report, target } = require('./request.js');

/**
 * @typedef {import('./request.js').Test} Test
 * @typedef {{ name?: string, message?: string, stack?: string }} Failure
 * @typedef {{ name: string, filepath?: string, tasks?: Task[], result?: { state: string, errors?: Failure[] } }} Task
 * @typedef {string[] | Record<string, string[]>} Found
 * @typedef {{ globTestFiles(...words: unknown[]): Promise<Found> }} Project
 * @typedef {Project & { projects?: Project[], config: { snapshotOptions: { updateSnapshot: string } }, state: { getFiles(): Task[] } }} Vitest
 */

module.exports = class VitestReporter {
  /** @param {Vitest} vitest */
  onInit(vitest) {
    this.vitest = vitest;
    vitest.config.snapshotOptions.updateSnapshot = 'none';
    // A path on the command line would add to the script's own, and match any path that has it inside.
    for (const project of target ? (vitest.projects ?? [vitest]) : []) {
      const findFiles = project.globTestFiles.bind(project);
      project.globTestFiles = async (...words) => targetedOf(await findFiles(...words));
    }
  }

  /** Vitest 3 and later call this. @param {unknown} _modules @param {Failure[]} errors */
  onTestRunEnd(_modules, errors) {
    this.onFinished(undefined, errors);
  }

  /** Vitest 3 and earlier call this. @param {unknown} _files @param {Failure[]} errors */
  onFinished(_files, errors = []) {
    const files = this.vitest?.state.getFiles();
    if (!files) return;
    this.vitest = undefined;
    const unhandled = errors.map((error) => failed('(outside any test)', undefined, error));
    report([...files.flatMap((file) => testsOf(file, [], file.filepath)), ...unhandled]);
  }
};

/** Before Vitest 2.1 there is one list, and since then one for each kind of test. @param {Found} found */
function targetedOf(found) {
  if (Array.isArray(found)) return found.filter(isTargeted);
  return Object.fromEntries(
    Object.entries(found).map(([kind, files]) => [kind, files.filter(isTargeted)]),
  );
}

/**
 * @param {Task} task
 * @param {string[]} names Those of the task and the suites around it.
 * @param {string | undefined} file
 * @returns {Test[]}
 */
function testsOf({ name: ownName, tasks, result }, names, file) {
  const name = names.join(' > ') || ownName;
  const [error] = result?.state === 'fail' ? (result.errors ?? []) : [];
  if (tasks) {
    const inner = tasks.flatMap((task) => testsOf(task, [...names, task.name], file));
    // A suite has an error of its own when a hook failed, or the file could not be loaded.
    return error ? [failed(name, file, error), ...inner] : inner;
  }
  if (result?.state === 'fail') return [failed(name, file, error)];
  return [{ name, file, outcome: result?.state === 'pass' ? 'passed' : 'skipped' }];
}

/**
 * @param {string} name
 * @param {string | undefined} file
 * @param {Failure & { stacks?: { file: string, line: number }[] }} error
 * @returns {Test}
 */
function failed(name, file, error = {}) {
  const message = [error.name, error.message].filter(Boolean).join(': ');
  // Only `stacks` is sure to have been through the source maps.
  const frames = error.stacks?.map((frame) => `at ${frame.file}:${frame.line}`).join('\n');
  return { name, file, outcome: 'failed', message, detail: frames || error.stack };
}
