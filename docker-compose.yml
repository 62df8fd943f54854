# Two nodes behind nginx, on PostgreSQL and Redis. docs/hosting.md says how to start it.
name: rollbook

x-node: &node
  build: .
  environment:
    ROLLBOOK_DATABASE: postgresql://rollbook@postgres/rollbook
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    ROLLBOOK_REDIS: redis://:${REDIS_PASSWORD:?choose one of letters and digits and put it in .env}@redis
    ROLLBOOK_HOST_KEY: ${ROLLBOOK_HOST_KEY:?choose one and put it in .env}
    ROLLBOOK_PUBLIC_URL: ${ROLLBOOK_PUBLIC_URL:-}
    # No port of a node is published, so only these containers reach its metrics.
    ROLLBOOK_METRICS_HOST: 0.0.0.0
    ROLLBOOK_METRICS_PORT: "9464"
    FORWARDED_ALLOW_IPS: "*"
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  networks: [front, back]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 20s
  restart: unless-stopped

services:
  node1: *node
  node2: *node

  proxy:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    ports: ["${ROLLBOOK_PUBLISH:-8000}:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on:
      node1: { condition: service_healthy }
      node2: { condition: service_healthy }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s
    networks: [front]
    restart: unless-stopped

  postgres:
    image: postgres:17.6-alpine
    environment:
      POSTGRES_USER: rollbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image's first start runs a passing server on the Unix socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, rollbook]
      interval: 5s
      start_period: 30s
    networks: [back]
    restart: unless-stopped

  redis:
    image: redis:7.4.6-alpine
    # It only carries messages, so it saves nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?choose one and put it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?choose one and put it in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
    networks: [back]
    restart: unless-stopped

networks:
  front:
  back: { internal: true }

volumes:
  postgres:
