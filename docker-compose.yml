# Set NATS_PASSWORD, MONGO_PASSWORD and PEIRCE_TOKENS, then: docker compose up --build
# docs/deployment.md has the details.
name: peirce

x-servers: &servers
  PEIRCE_NATS_URL: nats://peirce:${NATS_PASSWORD:?Set it to the output of openssl rand -hex 24}@nats:4222
  PEIRCE_MONGO_URL: mongodb://peirce:${MONGO_PASSWORD:?Set it to the output of openssl rand -hex 24}@mongo:27017/peirce?authSource=admin
  # A name with no value is passed on only if it is set.
  PEIRCE_LOG:
  OTEL_EXPORTER_OTLP_ENDPOINT:

x-service-settings: &service-settings
  <<: *servers
  # Prometheus scrapes the services itself.
  OTEL_METRICS_EXPORTER: none

x-model-settings: &model-settings
  <<: *service-settings
  ANTHROPIC_API_KEY:
  ANTHROPIC_BASE_URL:
  PEIRCE_OPENAI_API_KEY:
  PEIRCE_OPENAI_BASE_URL:
  PEIRCE_PRICES:
  PEIRCE_CONCURRENCY:
  PEIRCE_EMAIL:

# Their health checks are in the Dockerfile.
x-peirce: &peirce
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than PEIRCE_GRACE_SECONDS, so that a model call in flight is recorded.
  stop_grace_period: 11m
  volumes: ["cache:/var/cache/peirce"]
  depends_on:
    nats: { condition: service_healthy }
    mongo: { condition: service_healthy }

services:
  nats:
    image: nats:2.10-alpine
    command: ["--config", "/etc/nats/peirce.conf"]
    restart: unless-stopped
    environment:
      # NATS parses these as configuration, where a value that begins with a digit needs quotes.
      NATS_PASSWORD: '"${NATS_PASSWORD}"'
      NATS_MONITOR: '"127.0.0.1:8222"'
      NATS_STORE: /data
    volumes: ["nats:/data", "./infra/nats.conf:/etc/nats/peirce.conf:ro"]
    healthcheck:
      test: ["CMD", "wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8222/healthz"]
      interval: 5s
      retries: 12

  mongo:
    image: mongo:8.0
    command: ["--quiet"]
    restart: unless-stopped
    environment:
      MONGO_INITDB_ROOT_USERNAME: peirce
      MONGO_INITDB_ROOT_PASSWORD: ${MONGO_PASSWORD}
    volumes: ["mongo:/data/db"]
    healthcheck:
      # By its name: while it creates the user, the server listens on loopback only.
      test: ["CMD", "mongosh", "--quiet", "--host", "mongo", "--eval", "db.hello().ok"]
      interval: 10s
      timeout: 10s
      retries: 12

  analyst:
    <<: *peirce
    image: peirce-analyst
    build: { context: ., target: analyst }
    environment: *model-settings

  synthesizer:
    <<: *peirce
    image: peirce-synthesizer
    build: { context: ., target: synthesizer }
    environment: *model-settings

  challenger:
    <<: *peirce
    image: peirce-challenger
    build: { context: ., target: challenger }
    environment: *model-settings

  integrator:
    <<: *peirce
    image: peirce-integrator
    build: { context: ., target: integrator }
    environment: *model-settings

  verdict:
    <<: *peirce
    image: peirce-verdict
    build: { context: ., target: verdict }
    environment: *service-settings

  aggregator:
    <<: *peirce
    image: peirce-aggregator
    build: { context: ., target: aggregator }
    environment: *service-settings

  gateway:
    <<: *peirce
    image: peirce-gateway
    build: { context: ., target: gateway }
    stop_grace_period: 30s
    environment:
      <<: *servers
      PEIRCE_TOKENS: ${PEIRCE_TOKENS:?Set it to NAME:read+run:SECRET}
      # It holds no key, so it must be told which model the services can use.
      PEIRCE_MODEL: ${PEIRCE_MODEL:-local}
      PEIRCE_PRICES:
      PEIRCE_ALLOWED_HOSTS:
    volumes: ["cache:/var/cache/peirce", "gateway:/var/lib/peirce"]
    ports: ["${PEIRCE_PUBLISH:-127.0.0.1:8000}:8000"]

  collector:
    profiles: [observability]
    image: otel/opentelemetry-collector-contrib:0.111.0
    command: ["--config", "/etc/collector.yml"]
    restart: unless-stopped
    volumes: ["./infra/observability/collector.yml:/etc/collector.yml:ro"]

  jaeger:
    profiles: [observability]
    image: jaegertracing/all-in-one:1.62.0
    restart: unless-stopped
    environment:
      COLLECTOR_OTLP_GRPC_HOST_PORT: 0.0.0.0:4317
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    profiles: [observability]
    image: prom/prometheus:v2.55.1
    restart: unless-stopped
    volumes:
      - prometheus:/prometheus
      - ./infra/observability/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./infra/observability/alerts.yml:/etc/prometheus/alerts.yml:ro
    ports: ["127.0.0.1:9090:9090"]

volumes:
  cache:
  gateway:
  mongo:
  nats:
  prometheus:
