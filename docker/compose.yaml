# PROJECTS=~/code docker compose --file docker/compose.yaml up --detach
name: repohub

services:
  repohub:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: repohub
    restart: unless-stopped
    ports:
      - 127.0.0.1:39730:39730
    volumes:
      - state:/state
      - ${PROJECTS:?name the folder that holds your repositories}:/projects
      - ./profile.yaml:/etc/repohub/profile.yaml:ro
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    # The hub ends its runs and answers the calls in progress first.
    stop_grace_period: 55s

  # These two start only with `--profile zoekt`. See docs/remotes.md.
  # Zoekt has no authentication, so its port is not published.
  zoekt: &zoekt
    profiles: [zoekt]
    build:
      context: .
      dockerfile: zoekt.Dockerfile
    restart: unless-stopped
    init: true
    volumes:
      - zoekt-index:/index
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

  zoekt-indexer:
    <<: *zoekt
    command: [zoekt-index.sh, /repositories, /index, "300"]
    network_mode: none
    volumes:
      - zoekt-index:/index
      - ${MIRRORS:-./mirrors}:/repositories:ro

volumes:
  state:
  zoekt-index:
