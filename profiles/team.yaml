# A team's hub behind a proxy that adds TLS: agents bring OAuth tokens, and people sign in to the
# dashboard. profiles/oauth.yaml explains auth, and profiles/local.yaml the other keys.

listen: 127.0.0.1:39730
resource_uri: https://hub.example.com/mcp
# Only these are believed about a client's address and scheme. With another listen address, no other
# machine may connect.
trusted_proxies: [127.0.0.1]

workspaces: [/srv/code/api, /srv/code/web]

# Where agents have the hub's folders mounted. A rule with callers is only for those.
path_map:
  - from: /workspaces
    to: /srv/code
  - from: /build
    to: /srv/code/api
    callers: [oauth:ci]

auth:
  mode: oauth
  authorization_servers: [https://login.example.com]
  # With this list, no other subject may call. Each can have scopes and projects of its own.
  subjects:
    - subject: ci
      scopes: [hub.read, hub.reports.import]
      projects: [api]
    - subject: coding-agent

dashboard:
  session_hours: 12
  # Register https://hub.example.com/dashboard/callback as this client's redirect URI.
  oidc:
    issuer: https://login.example.com
    client_id: repohub-dashboard
    client_secret_file: secrets/client-secret
    scopes: [email, profile]
    groups_claim: groups
  # Each has a verified email, a subject or a group. The first that fits decides.
  people:
    - email: operator@example.com
      scopes: [hub.read, hub.admin]
    - group: api-developers
      scopes: [hub.read, hub.run, hub.elicit]
      projects: [api]

limits:
  requests_per_minute: 6000
  per_principal: 64

audit:
  retention_days: 90
