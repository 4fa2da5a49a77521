/**
 * repohub's plugin for OpenCode 1 (`server`) and OpenCode 2 (`setup`). It reaches the hub over
 * HTTP only, and fails open: what the hub cannot answer in time is left out.
 */
import { server } from './adapters/opencode-1.ts';
import { setup } from './adapters/opencode-2.ts';

export default { id: 'repohub', server, setup };
