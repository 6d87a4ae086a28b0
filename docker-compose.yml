# Needs Docker Compose 2.24 or later,
# and a file .env that sets POSTGRES_PASSWORD and EIGHTS_ADMIN_TOKEN: see docs/server.md.
# Any other setting in that file reaches the API and the workers.
name: eights

x-eights: &eights
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://eights@postgres/eights
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis
    EIGHTS_ADMIN_TOKEN: ${EIGHTS_ADMIN_TOKEN:?set EIGHTS_ADMIN_TOKEN in .env}
    # In .env these two choose what is published. Inside the container they never change.
    EIGHTS_HOST: 0.0.0.0
    EIGHTS_PORT: "8808"
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  postgres:
    image: postgres:18
    command: [postgres, -c, max_connections=400, -c, jit=off, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: eights
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=eights]
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    # Its messages are only wake-ups, so it keeps nothing.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

  migrate:
    <<: *eights
    command: [migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *eights
    command: [api]
    ports:
      - "${EIGHTS_HOST:-127.0.0.1}:${EIGHTS_PORT:-8808}:8808"
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8808/health')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *eights
    command: [worker]

volumes:
  postgres:
