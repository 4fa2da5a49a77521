/** The plan's sidebar and overlay, for the terminals of OpenCode 1 (`tui`) and OpenCode 2 (`setup`). */
import { tui } from './adapters/opencode-1-terminal.ts';
import { setup } from './adapters/opencode-2-terminal.ts';

export default { id: 'repohub', tui, setup };
