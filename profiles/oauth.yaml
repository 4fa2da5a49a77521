# A hub that remote agents reach over its own TLS, with tokens from your OAuth provider.
# profiles/local.yaml has the keys for search, the runner and limits.

listen: 0.0.0.0:39731
# The URL that clients use. Tokens must name it as their audience.
resource_uri: https://hub.example.com:39731/mcp
tls:
  cert_file: secrets/hub.crt
  key_file: secrets/hub.key
# Programs on the hub's own machine use plain HTTP on this loopback port.
local_port: 39730

auth:
  # oauth checks a JWT's signature, and introspects any other token.
  # oauth_introspection puts every token to the provider, which sees a revocation sooner.
  mode: oauth
  # Each is an issuer, exactly as its tokens spell it. Only the first is asked to introspect.
  authorization_servers: [https://login.example.com]
  # The hub's own client, for introspection. Leave both out to accept only JWTs.
  # client_id_env and client_secret_env name variables instead.
  client_id: repohub
  client_secret_file: secrets/client-secret
  # introspection_url: https://login.example.com/introspect   # else the provider's metadata says
  # audience: api://repohub                                    # else resource_uri
  # How long an answer about a token is kept.
  cache_seconds: 10
  # The most that a token can have, whatever it claims. For Entra ID write api://repohub/hub.read.
  scopes: [hub.read, hub.records.write, hub.reports.import, hub.plan.write, hub.run]

audit:
  retention_days: 30
