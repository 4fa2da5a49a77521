import type { TestRunner } from './test-runner.ts';

export const gradle: TestRunner = {
  takesTurns: true,
  invoke({ argv, target, filter = '', folders }) {
    // The hub shows a test as `com.example.CartTest::adds(int)[1]`, and Gradle matches up to the brackets.
    const name = filter.replace(/::|#/, '.').replace(/(?<=\w)\(.*/, '');
    const keepsOut = argv.includes('--project-cache-dir');
    return {
      argv: [
        ...argv,
        ...['--continue', '--console=plain', '--init-script', `${folders.support}/tests.gradle`],
        // The script listens to each task, which a stored configuration would not.
        '-Dorg.gradle.configuration-cache=false',
        `-Drepohub.reports=${folders.reports}`,
        ...(keepsOut ? [`-Drepohub.builds=${folders.builds}`] : []),
        ...(target ? [`-Drepohub.target=${target.path}`] : []),
        ...(name ? [`-Drepohub.filter=${name}`] : []),
      ],
    };
  },
};
