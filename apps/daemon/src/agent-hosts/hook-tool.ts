/** The unlisted MCP tool that answers Codex's hooks. */
export const HOOK_TOOL = 'host_hook';
