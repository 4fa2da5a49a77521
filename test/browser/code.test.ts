import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { waitUntilRanked } from '../support/hub-process.ts';
import { Records } from '../support/records.ts';
import { Sandbox, WITHOUT_SERVERS, writeFiles } from '../support/sandbox.ts';
import { type Asked, answerTo, HIT, LISTING } from '../support/zoekt-answers.ts';
import {
  counts,
  expectSound,
  follow,
  goTo,
  MARKUP,
  openDashboard,
  press,
  shows,
  textsOf,
} from './person.ts';

const sandbox = new Sandbox(WITHOUT_SERVERS);
const numbered = (count, line) =>
  Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join('');
const UPLOAD = `export function retryUpload(): number {\n  // ${MARKUP}\n  return 3;\n}\n\nexport function giveUp(): void {}\n`;
const LIMITS = numbered(40, (at) => `export const limit${at} = ${at};`);
const api = sandbox.repository(
  {
    'src/upload.ts': UPLOAD,
    'src/main.ts': "import { retryUpload } from './upload';\n\nconst größe = retryUpload();\n",
    'src/limits.ts': LIMITS,
    'data/rows.txt': numbered(2500, (at) => (at <= 450 ? `Needle ${at}` : `hay ${at}`)),
    '.github/ci.yml': 'runs-on: somewhere\n',
  },
  'api',
);
const web = sandbox.repository({ 'page.js': '// a needle\n' }, 'web');
const hub = await sandbox.start(['--workspace', api, '--workspace', web]);
const agent = await hub.connect();
for (const project of ['api', 'web']) await waitUntilRanked(agent, project);
const records = new Records(agent, api);

it('searches from any page, keeps the focus, and opens a hit with its references and memos', async () => {
  await records.save('Three tries', { title: 'Why three', anchors: ['src/upload.ts#retryUpload'] });
  await records.save('Never', { title: 'On giving up', anchors: ['src/upload.ts#giveUp'] });
  const page = await openDashboard(hub);
  await page.keyboard.press('/');
  await page.keyboard.type('retry\n');
  await shows(page, 'article', 'api:src/upload.ts#retryUpload');
  await counts(page, '[name=q]:focus', 1);
  await page.keyboard.press('End');
  await page.keyboard.type(' upload\n');
  await shows(page, 'mark', 'Upload');
  await counts(page, '[name=q]:focus', 1);
  await expectSound(page, 'ranked');

  await follow(page, 'api:src/upload.ts#retryUpload');
  await counts(page, '.chosen', 4);
  await shows(page, '[data-kind=comment]', MARKUP);
  await shows(page, '.side', 'On giving up');
  await page.locator('[data-kind=title]', { hasText: 'retryUpload' }).click();
  await shows(page, '.symbol', 'src/main.ts:3');
  await shows(page, '.symbol', 'Why three');
  expect(String(await textsOf(page, '.side'))).not.toContain('On giving up');
  await expectSound(page, 'code');
  await page.reload();
  await follow(page, 'src/main.ts:3');
  await shows(page, '.chosen', 'const größe');
});

it('pages past 200 lines, filters by path and case, marks each match, and says what it did not search', async () => {
  const page = await openDashboard(hub, 'search?mode=exact&q=needle');
  await shows(page, '.pager', '1 to 200 of 451');
  await page.getByLabel('Match case').check();
  await shows(page, 'main', '1 matching line.');
  await page.getByLabel('Match case').uncheck();
  await shows(page, '.pager', 'of 451');
  await page.getByLabel('Path').fill('data');
  await page.keyboard.press('Enter');
  await shows(page, '.pager', '1 to 200 of 450');
  await follow(page, 'Next');
  await shows(page, '.pager', '201 to 400');
  await follow(page, 'Next');
  await shows(page, '.pager', '401 to 450');
  await page.getByRole('link', { name: '450', exact: true }).click();
  await shows(page, '.chosen', 'Needle 450');
  await follow(page, 'Show the 500 lines after');
  await shows(page, '.code', 'hay 2500');

  await page.goto(new URL('/#/search?mode=regex&q=RETRY%5Cw%2B%5C(&path=main.*', hub.url).href);
  await expect
    .poll(() => textsOf(page, 'mark').then((texts) => texts.join('')))
    .toBe('retryUpload(');
  await page.goto(new URL('/#/search?mode=regex&q=(', hub.url).href);
  await shows(page, '[role=alert]', 'choose Exact text');
  await page.goto(new URL('/#/search?mode=exact&q=runs-on', hub.url).href);
  await shows(page, 'main', '0 matching lines. Files and folders that were not searched: 1 hidden');
  await follow(page, 'Search those too');
  await shows(page, 'article', 'api/.github/ci.yml');
  await expectSound(page, 'lines');
});

it('shows all of a stale memo, opens its anchor, and reconfirms and retires it', async () => {
  const older = sandbox.git(api, 'rev-parse', 'HEAD').trim();
  const id = await records.save('Keep them low', {
    title: MARKUP,
    summary: 'Limits in short',
    topic_key: 'limits',
    scope: 'uploads',
    configuration: 'mobile',
    temporal_kind: 'current_guidance',
    as_of: '2026-01-02T03:04:05Z',
    evidence_refs: [`git:${older}`],
    anchors: ['src/limits.ts'],
  });
  writeFiles(api, { 'src/limits.ts': LIMITS.replaceAll(' = ', ' = 100 + ') });
  sandbox.commit(api);

  const page = await openDashboard(hub, `memos?q=${id}`);
  await shows(page, '.memo .added', 'limit40 = 100 + 40');
  for (const text of [
    MARKUP,
    'Limits in short',
    'uploads',
    'mobile',
    '2026-01-02',
    id,
    'which is not HEAD',
  ])
    await shows(page, '.memo', text);
  await expectSound(page, 'memo');
  await follow(page, 'src/limits.ts');
  await shows(page, '.code', 'limit1 = 100 + 1');
  await page.goBack();

  await press(page, 'Reconfirm: it still holds');
  await shows(page, '.memo header .badge', 'fresh');
  await press(page, 'Retire…');
  await press(page, 'Retire for good');
  await shows(page, '.memo header .badge', 'retired');
  expect((await records.get(id)).validity).toBe('superseded');
});

it('pages through the large memos of all projects, and keeps the box and the list together after Back', async () => {
  for (let at = 0; at < 30; at++)
    await new Records(agent, at % 2 ? api : web).save(`bulky ${`word${at} `.repeat(2000)}`, {
      title: `Note ${at}`,
    });
  const page = await openDashboard(hub);
  await goTo(page, 'Memos');
  await shows(page, '.memo', 'Note 29');
  expect((await textsOf(page, '.memo h2')).slice(0, 3)).toEqual(['Note 29', 'Note 28', 'Note 27']);
  const box = page.getByLabel('Words in memos');
  await box.fill('bulky');
  await box.press('Enter');
  await shows(page, '.pager', '1 to 25 of 30');
  await follow(page, 'Next');
  await counts(page, '.memo', 5);
  await box.fill('word7');
  await box.press('Enter');
  await expect.poll(() => textsOf(page, '.memo h2').then(([first]) => first)).toBe('Note 7');
  await counts(page, '[aria-label="Words in memos"]:focus', 1);
  await page.goBack();
  await shows(page, '.pager', '26 to 30 of 30');
  expect(await box.inputValue()).toBe('bulky');
});

it('opens the hit of a remote, and says which commit that shows', async () => {
  const zoekt = createServer(async (request, response) => {
    const asked = (await json(request)) as Asked;
    response.end(request.url?.endsWith('/list') ? JSON.stringify(LISTING) : answerTo(asked));
  });
  await once(zoekt.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void zoekt.close().closeAllConnections());
  const remotes = { good: { url: `http://127.0.0.1:${(zoekt.address() as AddressInfo).port}` } };
  const profile = sandbox.profile(JSON.stringify({ remotes }));
  const page = await openDashboard(
    await sandbox.start([...profile, '--workspace', sandbox.repository({ 'a.js': '// needle\n' })]),
    'search?q=needle',
  );
  await page.getByLabel('Project').selectOption('good (remote)');
  await shows(page, 'main', 'A remote cannot be searched by meaning');
  await page.getByLabel('Kind of search').selectOption('Exact text');

  await follow(page, HIT);
  await shows(page, '.chosen', 'a needle');
  await shows(page, '.code', 'only hay');
  await shows(page, '.notice', 'as a remote indexed them, at abababab');
  await expectSound(page, 'remote');
});
