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

volumes:
  state:
