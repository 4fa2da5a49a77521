/** Git as the person runs it, with their configuration, credentials and hooks. Only `repohub sync` uses it. */
import { execFile } from 'node:child_process';
import { HubError, plural, preview } from '@repohub/core';
import { MAX_AUTHOR_LENGTH, SHARED_REF } from '@repohub/core/sync';
import type { Departure } from '@repohub/daemon/client';

/** fast-import needs a ref to build on, and never writes one that is reset before it ends. */
const SCRATCH_REF = 'refs/repohub/unsent';
const MAX_COMPLAINT_LENGTH = 600;

/** The remote that is used when none is named. */
export function usualRemote(names: string[], configured: string | undefined): string | undefined {
  return configured || (names.length === 1 ? names[0] : names.find((name) => name === 'origin'));
}

export class GitRemote {
  private readonly tracking: string;

  private constructor(
    private readonly root: string,
    readonly name: string,
    private readonly ref: string,
  ) {
    this.tracking = this.trackingOf(ref);
  }

  static async open(root: string, ref: string, given: string | undefined): Promise<GitRemote> {
    const names = (await git(root, ['remote'], 'list the remotes')).split('\n').filter(Boolean);
    const configured = await git(
      root,
      ['config', '--default=', 'repohub.remote'],
      'read its settings',
    );
    const name = given ?? usualRemote(names, configured);
    if (name && names.includes(name)) return new GitRemote(root, name, ref);
    const advice =
      names.length > 0 ? `Name one of: ${names.join(', ')}.` : 'Add one with git remote add.';
    throw new HubError(
      'invalid_argument',
      `This repository has no remote ${name ?? 'origin'}. ${advice}`,
    );
  }

  /** Where a push goes, without any credentials. */
  async address(): Promise<string> {
    const urls = await this.git(
      ['remote', 'get-url', '--push', '--all', '--', this.name],
      'name the remote',
    );
    return withoutCredentials(urls).replaceAll('\n', ' and ');
  }

  async author(): Promise<string> {
    const identity = await this.git(['var', 'GIT_AUTHOR_IDENT'], 'tell who you are');
    return preview(identity.replace(/ \d+ \S+$/, ''), MAX_AUTHOR_LENGTH);
  }

  /** The remote's commit, if it has one. No branch, tag or `FETCH_HEAD` changes. */
  async fetch(): Promise<string | undefined> {
    const options = ['--quiet', '--prune', '--no-prune-tags', '--no-tags', '--no-write-fetch-head'];
    // The hub reads the files without a transport, so a partial clone must not leave them out.
    const whole = ['--no-filter', '--no-recurse-submodules', '--refmap='];
    // Unlike a plain name, a pattern that matches nothing is no error.
    const refspec = `+${SHARED_REF}*:${this.trackingOf(SHARED_REF)}*`;
    await this.git(
      ['fetch', ...options, ...whole, '--', this.name, refspec],
      `fetch from ${this.name}`,
    );
    const format = '--format=%(objecttype) %(objectname)';
    const found = await this.git(['for-each-ref', format, this.tracking], 'read what it fetched');
    const [type, commit] = found.split(' ');
    if (found === '' || type === 'commit') return commit;
    throw new HubError(
      'source_not_found',
      `${this.ref} of ${this.name} is no commit. Delete it with git push ${this.name} :${this.ref}, and each hub's next sync sends what it has.`,
    );
  }

  /** Makes a commit without the worktree or the index, and points no ref at it. */
  async commit(parent: string | undefined, departures: Departure[]): Promise<string> {
    const committer = await this.git(['var', 'GIT_COMMITTER_IDENT'], 'tell who you are');
    const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
    const commands = [
      `commit ${SCRATCH_REF}`,
      'mark :1',
      `committer ${committer}`,
      data(`Share ${plural(departures.length, 'change')} to memos and plans`),
      ...(parent ? [`from ${parent}`] : []),
      ...departures.flatMap(({ replaces }) => replaces.map((file) => `D ${file}`)),
      ...departures.map(({ file, text }) => `M 100644 inline ${file}\n${data(text)}`),
      '',
      'get-mark :1',
      `reset ${SCRATCH_REF}`,
      '',
      'done\n',
    ];
    return this.git(['fast-import', '--quiet', '--done'], 'make the commit', commands.join('\n'));
  }

  /** It is never forced, so it fails if someone else has pushed since the fetch. */
  async push(commit: string, runsHooks: boolean): Promise<void> {
    const options = [
      '--quiet',
      '--no-follow-tags',
      '--recurse-submodules=no',
      ...(runsHooks ? [] : ['--no-verify']),
    ];
    await this.git(
      ['push', ...options, '--', this.name, `${commit}:${this.ref}`],
      `push to ${this.name}`,
    );
    // This only spares the next fetch from asking for the commit again.
    await this.git(['update-ref', this.tracking, commit], 'note the push').catch(() => undefined);
  }

  private trackingOf(ref: string): string {
    return ref.replace('refs/repohub/', () => `refs/repohub/remotes/${this.name}/`);
  }

  private git(args: string[], purpose: string, input?: string): Promise<string> {
    return git(this.root, args, purpose, input);
  }
}

/** Git and ssh ask for a password at the terminal itself, so the pipes here do not hide that. */
function git(root: string, args: string[], purpose: string, input?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      ['-C', root, ...args],
      { maxBuffer: 2 ** 26 },
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout.trim());
        const said = withoutCredentials(stderr.replace(/^hint:.*/gm, '').trim() || error.message);
        const message = `Git could not ${purpose}, and nothing is lost. It says: ${preview(said, MAX_COMPLAINT_LENGTH)}`;
        reject(new HubError('backend_unavailable', message));
      },
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}

function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^\s/@]+@/g, '$1');
}
