# Settings for a hub on your own machine: repohub serve --profile local.yaml
#
# Every key is optional, and the values here are the defaults. Flags beat the environment, which
# beats this file. An unknown key stops the start. Paths start from this file's folder, or from ~.

# An address and a port. Port 0 picks a free one. For any but loopback, see oauth.yaml and team.yaml.
listen: 127.0.0.1:39730

# MCP is served here, and always at /mcp.
endpoint: /mcp

# Where tokens, the database and indexes are kept. Other commands then need the same --state-dir.
# state_dir: ~/.local/state/repohub

# Folders to register at each start.
workspaces: []

# A Git repository under one of these folders registers itself when an agent first asks about it.
auto_register: []

# Host and Origin headers to accept besides the hub's own, as behind a tunnel.
allowed_hosts: []
allowed_origins: []

# compact: a terse text and the structured result. compatible: the JSON as text too.
# deduplicated: only the structured result. text: only the terse text.
result_content: compact

# typed.v1: every tool. core.v1: the daily ones, and one that reaches the rest. toolbox.v1: five that
# reach them all. A client's URL can choose another.
tool_surface: typed.v1

# debug, info, warn, error or silent. Failed calls are logged from info on, and all calls at debug.
log_level: info

# One more token, of your own making, beside those of repohub token create.
# auth: {mode: local_token, token_file: my-token, scopes: [hub.read]}

dashboard:
  enabled: true
  session_hours: 12

audit:
  retention_days: 30
  # Whether calls get 503 while the audit log cannot be written. It is true with auth, tls or trusted_proxies.
  # required: false

usage:
  # How often the counts of repohub usage are saved. A crash loses those that are newer.
  save_seconds: 10

capabilities:
  search: true
  records: true
  # Receipts are records, so the runner is off without those.
  runner: true
  # Without the runner, its tasks can have no checks.
  workplan: true

limits:
  # The largest request, up to 16 MiB.
  body_bytes: 1048576
  # For each token.
  requests_per_minute: 60000
  # Calls in progress, in all and for each token.
  concurrent_requests: 4096
  per_principal: 1024
  # For each address. Past it, only tokens that are known to be good get in.
  auth_failures_per_minute: 30
  # How long a client may take over a request's headers, and over all of it; and may keep a connection unused.
  read_header_seconds: 10
  read_seconds: 30
  idle_seconds: 72
  # At this many, the longest idle session makes room for a new one.
  sessions: 1000
  # A session is idle while its client has no request or event stream open.
  session_idle_seconds: 3600
  # How long a stopping hub waits for calls in progress.
  shutdown_seconds: 30

search:
  # auto: native on Linux, polling on its network and container mounts, and elsewhere
  # watchman if it is installed, or else chokidar.
  watcher: auto
  # Leave some of the system's watches to other programs. Folders past this are swept for each search.
  # max_watches: 50000
  # The threads that one search may use. The default is the number of cores, up to 12.
  # threads: 4
  # A ripgrep to use in place of the packaged one.
  # ripgrep_path: /usr/local/bin/rg
  # off, a Model2Vec model's Hugging Face name, its folder (starting with ./, / or ~), or a URL.
  embeddings: minishlab/potion-code-16M-v2
  # The model to ask an OpenAI-compatible URL for. Its key, if any, is REPOHUB_EMBEDDINGS_KEY.
  # embeddings_model: nomic-embed-text
  # A project with more files than this is not ranked until a search asks for it.
  eager_files: 20000
  # The index of a large project keeps a copy of its small files, which makes common words several times as fast.
  copy_text: true
  # Files of tags for workspace_search's mode symbol. These paths start at each project's top.
  symbol_indexes: []
  # Names of files with rules for agents, which path_explain lists besides AGENTS.md.
  rule_files: []

language_servers:
  # For all servers together. If not given: a quarter of the machine's memory, and at most 4,000.
  # memory_mb: 4000
  idle_seconds: 600
  # A server that leaves a request unanswered for so long is stopped.
  request_seconds: 120
  # Changes to typescript, python, go, rust or c, and further servers. See docs/language-servers.md.
  servers: {}

# Zoekt servers that a group can hold beside its projects. See docs/remotes.md.
remotes: {}

runner:
  # Where manifests are, and where the audit looks for scripts that have none. These paths start at
  # each project's top. One that is absolute, or starts with ~, is a private folder outside it.
  catalog_roots: [catalog]
  candidate_roots: [tools, scripts]
  # Settings for one repository, in all its worktrees. A trusted one runs entries without approval.
  projects: []
  #   - path: ~/code/api
  #     trusted: true
  #     catalog_roots: [catalog, ~/private/api-catalog]
  # Whether entries with a cache_policy may store and reuse their outputs.
  cache: false
  # Runs past the first number wait, and those past the second are refused.
  max_concurrent: 4
  max_queued: 64
  # How long a plan from run_prepare can be executed.
  plan_seconds: 900
  # How long a call waits for an answer to a prompt, up to 45. The prompt then stays open.
  approval_wait_seconds: 20
  # How long an agent that a person has refused, a run or a read, cannot ask for it again.
  refusal_seconds: 1800
  # Between SIGTERM and SIGKILL.
  grace_seconds: 5
  # A run's output and artifacts go once it is neither among a worktree's newest nor this young.
  keep_runs: 200
  keep_days: 14

workplan:
  # Whether a new plan's first task that waits for nothing starts by itself.
  auto_start: true
  # How long a claim on a task of a shared plan outlasts its session's last call.
  claim_seconds: 1800
