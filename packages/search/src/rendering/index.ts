export { renderRemarks, spanOf } from './render-code.ts';
export { renderItems, renderTotals } from './render-search.ts';
