# `docker compose up` needs no settings. docs/deploying.md lists those that .env may hold.
name: roundtrip

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

# A variable without a value is passed on only if it is set.
x-proxies: &proxies
  HTTP_PROXY:
  HTTPS_PROXY:
  NO_PROXY:
  http_proxy:
  https_proxy:
  no_proxy:

x-build: &build
  context: .
  args:
    <<: *proxies
    NODE_IMAGE:
    NPM_CONFIG_REGISTRY:
  secrets: [ca]

x-url: &url ${ROUNDTRIP_URL:-http://127.0.0.1:${PORT:-3000}}

x-settings: &settings
  <<: *proxies
  NODE_EXTRA_CA_CERTS: ${NODE_EXTRA_CA_CERTS:+/run/secrets/ca}
  ROUNDTRIP_URL: *url
  ROUNDTRIP_CONCURRENCY:
  ROUNDTRIP_LEASE_SECONDS:
  ROUNDTRIP_LOG_LEVEL:
  ROUNDTRIP_METRICS_TOKEN:
  ROUNDTRIP_PROXIES:
  ROUNDTRIP_RUNS_PER_PERSON:
  ROUNDTRIP_WRITES_PER_MINUTE:
  # Keep stop_grace_period above this.
  ROUNDTRIP_SHUTDOWN_SECONDS: 60

x-roundtrip: &roundtrip
  <<: *confined
  build: *build
  init: true
  environment: *settings
  secrets: [ca]
  volumes: ["secrets:/secrets:ro"]
  tmpfs: [/tmp]
  networks: [default, stores]
  extra_hosts: ["host.docker.internal:host-gateway"]
  stop_grace_period: 75s
  healthcheck:
    test: [CMD, roundtrip-health]
    interval: 10s
    timeout: 10s
    start_period: 2m
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-store: &store
  <<: *confined
  # The group that may read the generated passwords.
  group_add: ["1000"]
  networks: [stores]
  depends_on:
    secrets: { condition: service_completed_successfully }

services:
  web:
    <<: *roundtrip
    command: [start, --only, web]
    ports:
      - host_ip: ${ROUNDTRIP_HOST:-127.0.0.1}
        published: ${PORT:-3000}
        target: 3000

  worker:
    <<: *roundtrip
    command: [start, --only, worker]
    environment:
      <<: *settings
      ROUNDTRIP_WORKER_HEALTH_PORT: 3001
    deploy:
      replicas: ${ROUNDTRIP_WORKERS:-2}

  secrets:
    <<: *confined
    build: *build
    entrypoint: [roundtrip-secrets]
    restart: "no"
    healthcheck: { disable: true }
    network_mode: none
    volumes: ["secrets:/secrets"]

  postgres:
    <<: *store
    # From 18 on, the image keeps its data at another path, and a new major version needs a dump and restore.
    image: postgres:17-bookworm
    user: postgres
    command: [postgres, -c, max_connections=400]
    environment:
      POSTGRES_USER: roundtrip
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    volumes: ["postgres:/var/lib/postgresql/data", "secrets:/secrets:ro"]
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    shm_size: 256mb
    stop_grace_period: 60s
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=roundtrip]
      interval: 5s
      start_period: 2m

  redis:
    <<: *store
    image: redis:7.4-bookworm
    user: redis
    # Nothing is saved: Postgres holds every run, and the queue is refilled from it.
    # The settings come on standard input, which keeps the password out of the process list.
    command:
      - sh
      - -ec
      - |
        password=$$(cat /secrets/redis)
        exec redis-server - <<END
        requirepass $$password
        save ""
        maxmemory-policy noeviction
        END
    volumes: ["secrets:/secrets:ro"]
    tmpfs: [/data]
    healthcheck:
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/redis) redis-cli ping | grep -q PONG"]
      interval: 5s

  caddy:
    <<: *confined
    profiles: [tls]
    image: caddy:2.11-alpine
    cap_add: [NET_BIND_SERVICE]
    command:
      - sh
      - -ec
      - |
        case $$ROUNDTRIP_URL in
          https://*) ROUNDTRIP_URL=$${ROUNDTRIP_URL%/} exec caddy run --config /etc/caddy/Caddyfile ;;
          *) echo "For the tls profile, set ROUNDTRIP_URL to an address such as https://agents.example.com." >&2; exit 1 ;;
        esac
    environment:
      <<: *proxies
      NO_PROXY: web,${no_proxy:-${NO_PROXY:-}}
      ROUNDTRIP_URL: *url
    ports: ["80:80", "443:443"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    tmpfs: [/config]
    depends_on: [web]

networks:
  stores: { internal: true }

volumes:
  caddy:
  postgres:
  secrets:

secrets:
  ca:
    file: ${NODE_EXTRA_CA_CERTS:-./deploy/no-ca.pem}
