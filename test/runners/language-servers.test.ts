/** Each language server that the hub knows, for real. */
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { runs } from '../support/fuzzing.ts';
import { runCommand } from '../support/hub-process.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';
import { SERVER_SAMPLES } from '../support/server-samples.ts';
import { hasPrograms } from './support/programs.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const env = {
  ...sandbox.env,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
};
const WITH_TSC = 'language_servers: {servers: {typescript: {command: [tsc, --lsp, --stdio]}}}';

const CASES = [
  { server: 'typescript', needs: ['tsc'], profile: WITH_TSC },
  { server: 'typescript', needs: ['typescript-language-server'] },
  { server: 'python', needs: ['pyright-langserver', 'python3'] },
  { server: 'go', needs: ['gopls', 'go'] },
  { server: 'rust', needs: ['rust-analyzer', 'cargo'] },
  { server: 'c', needs: ['clangd', 'c++'] },
].filter(({ needs }) => hasPrograms(...needs));

describe.each(CASES)('with $needs.0', ({ server, profile = '{}' }) => {
  const { files, method, home, breakingEdit, userOf, build, foreign } = SERVER_SAMPLES[server];
  let code;
  const git = (...words) => sandbox.git(code.root, ...words);
  const textOf = (file) => readFileSync(`${code.root}/${file}`, 'utf8');
  const marked = (word) =>
    readdirSync(code.root, { recursive: true })
      .filter((file) => /^[^.].*\.\w+$/.test(file) && !file.startsWith('target'))
      .flatMap((file) =>
        textOf(file)
          .split('\n')
          .flatMap((line, at) => (line.endsWith(` ${word}`) ? `${file}:${at + 1}` : [])),
      )
      .sort();

  /** A server may be loading, and the reply then says so. */
  async function answered(tool, input, isFromServer = (_reply) => true) {
    let reply;
    const ask = async () => {
      reply = await code.call(tool, input);
      return (
        /is still loading|has not answered/.test(JSON.stringify(reply)) || !isFromServer(reply)
      );
    };
    await expect.poll(ask, { timeout: 240_000, interval: 200 }).toBe(false);
    return reply;
  }

  async function expectTrueCallers() {
    // A busy rust-analyzer can give no reference at all, and each hit then has the hub's own basis.
    const input = { symbol: method, kind: 'callers', limit: 200 };
    const reply = await answered('find', input, ({ results }) =>
      results.some(({ basis }) => basis === 'compiler'),
    );
    const places = reply.results.map((hit) => `${hit.path}:${hit.line} ${hit.basis}`).sort();
    expect(places, JSON.stringify(reply.warnings)).toEqual(
      marked('yes')
        .map((place) => `${place} compiler`)
        .sort(),
    );
    expect(reply.totals.namesakes).toBe(marked('no').length);
  }

  beforeAll(async () => {
    const root = sandbox.repository(files);
    const hub = await sandbox.start(
      ['--workspace', root, '--enable-runner', ...sandbox.profile(profile)],
      { env },
    );
    code = new Code(await hub.connect(), root);
    git('tag', 'start');
    return () => hub.stop();
  });

  beforeEach(() => {
    git('checkout', '--force', '-B', 'main', 'start');
    git('clean', '-df');
  });

  it("tells a method's callers from its namesakes, and leaves the worktree as it was", async () => {
    await expectTrueCallers();
    expect(git('status', '--porcelain')).toBe('');
    expect(existsSync(`${code.root}/target`)).toBe(false);
  });

  it('gives no stale answer across edits, renames and switches of branch', async () => {
    const name = fc.constantFrom('north', 'south', 'east');
    const calls = fc.array(fc.constantFrom('yes', 'no'), { maxLength: 4 });
    const step = fc.record({
      action: fc.constantFrom('write', 'write', 'swap', 'move', 'remove', 'switch'),
      name,
      to: name,
      calls,
    });
    const fileOf = (each) => Object.keys(userOf(each, [], [])).at(-1);
    const present = () =>
      ['north', 'south', 'east'].filter((each) => existsSync(`${code.root}/${fileOf(each)}`));
    let branch = 'main';
    git('branch', '--force', 'other');

    for (const { action, name, to, calls } of fc.sample(step, runs(12))) {
      const file = `${code.root}/${fileOf(name)}`;
      if (action === 'switch') {
        sandbox.commit(code.root);
        branch = branch === 'main' ? 'other' : 'main';
        git('checkout', branch);
      } else if (action === 'write' || !existsSync(file)) {
        code.write(userOf(name, calls, []));
      } else if (action === 'swap') {
        // The calls stay where they are, and only what they mean changes.
        const swapped = { Cart: 'Shelf', Shelf: 'Cart', yes: 'no', no: 'yes' };
        writeFileSync(
          file,
          textOf(fileOf(name)).replace(/\b(?:Cart|Shelf|yes|no)\b/g, (word) => swapped[word]),
        );
      } else if (action === 'move') {
        renameSync(file, `${code.root}/${fileOf(to)}`);
        writeFileSync(`${code.root}/${fileOf(to)}`, textOf(fileOf(to)).replace(name, to));
      } else {
        rmSync(file);
      }
      // Some languages also list their files in one of them.
      if (action !== 'switch')
        code.write(Object.fromEntries(Object.entries(userOf(name, [], present())).slice(0, -1)));
      await expectTrueCallers();
    }
  });

  it('reports the errors that a change brings, and not those of the base', async () => {
    const [[oldFile, oldText]] = Object.entries(userOf('north', ['no'], ['north'])).slice(-1);
    code.write({
      ...userOf('north', [], ['north']),
      [oldFile]: oldText.replace('(1)', '(1, 2, 3)'),
    });
    sandbox.commit(code.root);
    code.write({
      [home]: textOf(home).replace(...breakingEdit),
      [oldFile]: `\n${textOf(oldFile)}`,
    });

    const reply = await answered('find_impact', {});
    expect(
      reply.diagnostics?.map(({ file, line }) => `${file}:${line}`),
      reply.diagnostics_scope,
    ).toEqual(marked('yes'));
    expect(reply.diagnostics_scope).toContain('1 older');
    expect(reply.changed[0]).toMatchObject({ change: 'signature', uses: 1 });

    git('checkout', home);
    expect((await answered('find_impact', {})).diagnostics).toEqual([]);
    await expectTrueCallers();
  });

  it('gives a rename whose diff applies and compiles', async () => {
    const [[file, text]] = Object.entries(userOf('north', ['yes', 'no'], ['north'])).slice(-1);
    code.write({ ...userOf('north', [], ['north']), [file]: text.replaceAll('\n', '\r\n') });
    const { diff, note } = await answered('find_impact', {
      symbol_name: method,
      rename_to: 'Keep',
    });
    expect(note).toContain("3 edits in 3 files, from the compiler's rename");

    const patch = sandbox.newPath('patch');
    writeFileSync(patch, diff);
    git('apply', patch);
    expect(textOf(file)).toMatch(/cart\.Keep\(1\).*\r\n.*shelf\.[sS]tore\(1\)/);
    const built = await runCommand(build, {
      cwd: code.root,
      env: { ...env, CARGO_TARGET_DIR: sandbox.newPath() },
    });
    expect(built.status, built.stdout + built.stderr).toBe(0);
  });

  it.runIf(foreign)(
    'reads a definition outside the project, once the server points there',
    async () => {
      const [found] = (await answered('find', { symbol: foreign })).results;
      expect(path.isAbsolute(found.path)).toBe(true);
      const { content } = await code.call('get_chunk', { chunk_id: found.chunk_id });
      expect(content).toContain(`${foreign.split('.')[1]}(`);

      const folder = path.dirname(found.path);
      const neighbour = readdirSync(folder).find((name) => name !== path.basename(found.path));
      await expect(
        code.call('get_chunk', { chunk_id: `${folder}/${neighbour}:1` }),
      ).rejects.toMatchObject({ code: 'workspace_escape' });
    },
  );
});
