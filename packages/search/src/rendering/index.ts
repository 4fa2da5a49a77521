export { renderItems, renderTotals } from './render-search.ts';
