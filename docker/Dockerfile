# From the repository's top: docker build --file docker/Dockerfile --tag repohub .

FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run build && npm pack --silent
WORKDIR /opt/repohub
# No dependency needs its install script on this Node.
RUN npm install --prefix . --omit=dev --ignore-scripts --no-audit /source/repohub-*.tgz

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 0700 /state
COPY --from=build /opt/repohub /opt/repohub
COPY docker/profile.yaml /etc/repohub/profile.yaml

ENV PATH=/opt/repohub/node_modules/.bin:$PATH \
  REPOHUB_STATE_DIR=/state \
  REPOHUB_PROFILE=/etc/repohub/profile.yaml
USER node
VOLUME /state
EXPOSE 39730

HEALTHCHECK --interval=30s --timeout=5s --start-period=30s CMD ["repohub", "doctor", "--ready"]
# tini collects the processes that a check leaves behind.
ENTRYPOINT ["tini", "--", "repohub"]
CMD ["serve"]
