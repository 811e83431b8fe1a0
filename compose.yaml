# Two replicas on one PostgreSQL, at 127.0.0.1:8081 and :8082. It is for trying
# replicas out: there are no tokens, and the password is a default.

x-replica: &replica
  build: .
  restart: unless-stopped
  environment:
    ONCEWARD_STORE: postgres://onceward@postgres:5432/onceward?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:-onceward}
    ONCEWARD_ALLOW_ANONYMOUS: "true"
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: onceward
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-onceward}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as the server that initialises the database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=onceward]
      interval: 2s
      retries: 30

  replica-1:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:8082:8080"]

  # Posts each event to WEBHOOK_URL. Start it with: docker compose --profile relay up
  relay:
    profiles: [relay]
    build: .
    restart: on-failure
    command: [relay, -from, "http://replica-1:8080", -to, "${WEBHOOK_URL:-}", -cursor, /data/cursor]
    environment:
      ONCEWARD_WEBHOOK_SECRET: ${WEBHOOK_SECRET:-}
    volumes:
      - relay:/data
    healthcheck:
      disable: true # The image's check is for a server.

volumes:
  postgres:
  relay:
