# A portal for a community, behind your own TLS proxy. Settings come from docker/.env; see docs/operating.md.
name: ebportal

x-portal: &portal
  image: ebportal
  build: { context: .., dockerfile: docker/Dockerfile }
  init: true
  restart: unless-stopped
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgres://ebportal:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres/ebportal
    CELERY_BROKER_URL: redis://redis/0
    EBPORTAL_URL: ${EBPORTAL_URL:?set the public address in docker/.env}
  volumes: [data:/data]
  depends_on:
    prepare: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-check: &check { interval: 30s, timeout: 20s, start_period: 2m }

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: ebportal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    shm_size: 256m
    healthcheck: { test: [CMD, pg_isready, --host, 127.0.0.1, --username, ebportal], interval: 5s, retries: 20 }

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # messages are only nudges, so nothing needs keeping
    healthcheck: { test: [CMD, redis-cli, ping], interval: 5s }

  prepare:
    <<: *portal
    command: [prepare]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *portal
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]

  ingest:
    <<: *portal
    command: [worker, ingest]
    healthcheck: { <<: *check, test: [CMD, ebportal, alive, ingest] }

  large:
    <<: *portal
    command: [worker, large]
    healthcheck: { <<: *check, test: [CMD, ebportal, alive, large] }

  predict:
    <<: *portal
    command: [worker, predict]
    healthcheck: { <<: *check, test: [CMD, ebportal, alive, predict] }

  train:
    <<: *portal
    command: [worker, train]
    healthcheck: { <<: *check, test: [CMD, ebportal, alive, train] }

  beat:
    <<: *portal
    command: [beat]
    healthcheck: { <<: *check, test: [CMD, ebportal, alive, beat] }

volumes:
  data:
  postgres:
