# The image's profile. To serve a team, mount one like profiles/team.yaml in its place.

listen: 0.0.0.0:39730

# Docker passes connections on from a private address. They are not encrypted, so publish the port
# only on the host's loopback, as compose.yaml does.
trusted_proxies: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]

# A Git repository under this folder registers itself when an agent first asks about it.
auto_register: [/projects]

# Agents outside the container know that folder by another path:
# path_map:
#   - from: /home/you/code
#     to: /projects

# With compose.yaml's Zoekt:
# remotes:
#   zoekt:
#     url: http://zoekt:6070
