# Zoekt, at the commit that the tests use. compose.yaml builds it for its profile `zoekt`.

FROM golang:1.26-bookworm AS build
ARG ZOEKT=v0.0.0-20260114143800-c747a3bccc2a
RUN CGO_ENABLED=0 go install \
  github.com/sourcegraph/zoekt/cmd/zoekt-git-index@$ZOEKT \
  github.com/sourcegraph/zoekt/cmd/zoekt-webserver@$ZOEKT

FROM debian:bookworm-slim
RUN install -d -o 1000 -g 1000 /index
COPY --from=build /go/bin/ /usr/local/bin/
COPY --chmod=755 zoekt-index.sh /usr/local/bin/

USER 1000
VOLUME /index
EXPOSE 6070
CMD ["zoekt-webserver", "-index", "/index", "-rpc", "-html=false", "-listen", ":6070"]
