import { readFileSync } from 'node:fs';

// The built files lie in dist/, beside the package's manifest.
const manifest = readFileSync(new URL('../package.json', import.meta.url), 'utf8');

export const VERSION: string = JSON.parse(manifest).version;
