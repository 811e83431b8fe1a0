ARG GO_IMAGE=golang:1.26
FROM ${GO_IMAGE} AS build
ENV CGO_ENABLED=0
# This only makes an empty folder, which becomes /data below.
WORKDIR /empty
WORKDIR /src
COPY go.mod go.sum ./
RUN ["go", "mod", "download"]
COPY . .
# The build has no repository to ask for its version.
ARG VERSION=dev
ENV GOFLAGS="-trimpath '-ldflags=-s -w -X main.release=${VERSION}'"
RUN ["go", "build", "-o", "/onceward", "./cmd/server"]

FROM scratch
COPY --from=build /onceward /onceward
# The relay needs these for https, and the server for a PostgreSQL with verify-full.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty /data
USER 65532:65532
# The default store, onceward.db, is in the working folder.
WORKDIR /data
VOLUME /data
ENV ONCEWARD_ADDR=:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["/onceward", "healthcheck"]
ENTRYPOINT ["/onceward"]
