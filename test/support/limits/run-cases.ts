import { Plans } from '../plans.ts';
import { entry, Runs } from '../runs.ts';
import {
  bodyOf,
  calling,
  fillWithFiles,
  type LimitCase,
  type LimitCases,
  numbered,
  type Site,
} from './limit-case.ts';

type Options = Omit<LimitCase, 'prepare'>;

function manifestWith(fields: object = {}, command = ['true']): string {
  return Object.values(entry('tried', command, { inputs: ['a.txt'], ...fields })).join();
}

/** The refusal says only that there is no such entry, so it gets the audit's words for why. */
function declaring(textFor: (size: number, site: Site) => string, options?: Options): LimitCase {
  return {
    prepare(site, size) {
      site.write('catalog/tried.json', textFor(size, site));
      const runs = new Runs(site.client, site.root);
      return () =>
        runs.prepare('tried').catch(async (error: Error) => {
          error.message += await runs.text('catalog_query', { mode: 'audit' });
          throw error;
        });
    },
    ...options,
  };
}

function passing(words: number, valueFor: (size: number) => string, options?: Options): LimitCase {
  const input = (size: number, site: Site): object => {
    const command = ['true', ...Array(words).fill('{text}')];
    const declared = { arguments: { text: { type: 'string' } } };
    site.write('catalog/tried.json', manifestWith(declared, command));
    return { capability_id: 'tried', arguments: { text: valueFor(size) } };
  };
  return calling('run_prepare', input, options);
}

const isOnlyRefused = true;

export const runCases: LimitCases = {
  'A manifest': declaring((bytes) => manifestWith().padEnd(bytes), { isOnlyRefused }),
  'Nesting of a manifest': declaring((levels) => '- '.repeat(levels), { isOnlyRefused }),
  "A manifest's YAML tokens": declaring((count) => '\n'.repeat(count), { isOnlyRefused }),
  "A manifest's command": declaring((bytes) => manifestWith({}, ['true', 'a'.repeat(bytes - 12)]), {
    isOnlyRefused,
  }),
  "A manifest's `timeout_sec`": declaring((timeout_sec) =>
    manifestWith({ execution: { timeout_sec } }),
  ),
  'An argument of a run': passing(1, (bytes) => 'a'.repeat(bytes)),
  'A command with its arguments': passing(15, (bytes) => 'a'.repeat(bytes / 16), { isOnlyRefused }),
  'Prepared plans': {
    async prepare(site, count) {
      const runs = new Runs(site.client, site.root);
      const first = await runs.prepare('plain');
      for (let held = 1; held < count; held++) await runs.prepare('plain');
      return () => runs.execute(first);
    },
    isLarge: true,
  },
  "Files that an entry's globs cover": declaring(
    (count, site) => {
      fillWithFiles(`${site.root}/data/many`, count);
      return manifestWith({ inputs: ['data/many'] });
    },
    { isOnlyRefused, isLarge: true },
  ),
  // It leaves the catalog unreadable, so it comes last.
  'Files under a catalog root': declaring(
    (count, site) => {
      fillWithFiles(`${site.root}/catalog/many`, count - 2);
      return manifestWith();
    },
    { isOnlyRefused, isLarge: true },
  ),
};

function newPlan(site: Site): Plans {
  return new Plans(site.client, site.root, { session: site.newFolder() });
}

export const planCases: LimitCases = {
  "A plan's tasks": {
    async prepare(site, count) {
      const plans = newPlan(site);
      await plans.create([{ title: 'a' }]);
      return () => plans.add(Array(count - 1).fill({ title: 'a' }));
    },
    isOnlyRefused,
  },
  "A task's checks": {
    prepare(site, count) {
      const checks = numbered(count, 'plain?configuration=n');
      return () => newPlan(site).create([{ title: 'a', checks }]);
    },
  },
  'Protected globs of a repository': {
    async prepare({ hub, root, leftovers }, count) {
      const protect = (change: object): Promise<unknown> =>
        bodyOf(hub.post('/admin/plan.protect', { project: root, ...change }));
      const [last, ...others] = numbered(count);
      await protect({ add: others });
      leftovers.push(() => protect({ remove: others }));
      return () => protect({ add: [last] });
    },
    isOnlyRefused,
  },
  "A task's dependencies": {
    prepare(site, count) {
      const dependsOn = Array(count).fill('T-001');
      return () => newPlan(site).create([{ title: 'a' }, { title: 'b', dependsOn }]);
    },
  },
};
