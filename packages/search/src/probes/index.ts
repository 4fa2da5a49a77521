/** For `repohub doctor`, which tries these with no hub running. */
export { loadStaticTable } from '../embeddings/static-table.ts';
export { probeRipgrep } from '../scan/ripgrep.ts';
