/** The releases that the hosts are tested at. */
export const HOST_PACKAGES = {
  claude: '@anthropic-ai/claude-code@2.1.358',
  codex: '@openai/codex@0.177.3',
  opencode118: 'opencode-ai@1.18.33',
  opencode1: 'opencode-ai@1.19.5',
  opencode2: '@opencode/cli@2.2.5',
};
