/** The text of the runner's replies. The command line uses it too, so it loads no schema. */

export { commandLine } from './quoting.ts';
export { renderCatalog } from './render-catalog.ts';
export { DURATION_TITLES, renderAccess } from './render-grants.ts';
export { renderInspection, renderPlan, renderRun } from './render-runs.ts';
