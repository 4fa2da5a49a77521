# Settings for a hub on your own machine: repohub serve --profile local.yaml
#
# Every key is optional, and the values here are the defaults. Flags beat the environment, which
# beats this file. An unknown key stops the start. Paths start from this file's folder, or from ~.

# A loopback address and a port. Port 0 picks a free one.
listen: 127.0.0.1:39730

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

# debug, info, warn, error or silent. Failed calls are logged from info on, and all calls at debug.
log_level: info

capabilities:
  search: true
  records: true

limits:
  # The largest request, up to 16 MiB.
  body_bytes: 1048576
  # For each token.
  requests_per_minute: 60000
  # At this many, the longest idle session makes room for a new one.
  sessions: 1000
  # A session is idle while its client has no request or event stream open.
  session_idle_seconds: 3600
  # How long a stopping hub waits for calls in progress.
  shutdown_seconds: 30

search:
  # auto: native on Linux, polling on its network and container mounts, and chokidar elsewhere.
  watcher: auto
  # Leave some of the system's watches to other programs. Folders past this are listed for each search.
  # max_watches: 50000
  # The threads that one search may use. The default is the number of cores, up to 12.
  # threads: 4
  # A ripgrep to use in place of the packaged one.
  # ripgrep_path: /usr/local/bin/rg
