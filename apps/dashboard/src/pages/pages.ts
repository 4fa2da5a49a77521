import type { JSX } from 'preact';
import type { PageProps } from '../route.ts';
import { ApprovalsPage } from './approvals.tsx';
import { CodePage } from './code/code-page.tsx';
import { GrantsPage } from './grants.tsx';
import { MemosPage } from './memos.tsx';
import { OverviewPage } from './overview.tsx';
import { PlansPage } from './plans/plan-list.tsx';
import { ProjectsPage } from './projects.tsx';
import { RunsPage } from './runs/run-list.tsx';
import { SearchPage } from './search.tsx';
import { UsagePage } from './usage.tsx';

interface Page {
  title: string;
  needs?: keyof PageProps['session']['has'];
  /** Only links lead to it. */
  isUnlisted?: true;
  View(props: PageProps): JSX.Element;
}

const OVERVIEW: Page = { title: 'Overview', View: OverviewPage };

export const PAGES = new Map<string, Page>([
  ['', OVERVIEW],
  ['approvals', { title: 'Approvals', needs: 'runner', View: ApprovalsPage }],
  ['plans', { title: 'Plans', needs: 'workplan', View: PlansPage }],
  ['runs', { title: 'Runs', needs: 'runner', View: RunsPage }],
  ['memos', { title: 'Memos', needs: 'records', View: MemosPage }],
  ['search', { title: 'Search', needs: 'search', View: SearchPage }],
  ['code', { title: 'Code', isUnlisted: true, View: CodePage }],
  ['grants', { title: 'Grants', View: GrantsPage }],
  ['projects', { title: 'Projects', needs: 'search', View: ProjectsPage }],
  ['usage', { title: 'Usage', needs: 'usage', View: UsagePage }],
]);

export function pageNamed(name: string): Page {
  return PAGES.get(name) ?? OVERVIEW;
}
