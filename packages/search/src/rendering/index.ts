export { renderRemarks, spanOf } from './render-code.ts';
export { renderItems, renderMemos, renderTotals } from './render-search.ts';
