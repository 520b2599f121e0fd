# Two regions on one machine, with the example shop under traffic. See docs/deployment.md.
#
#   export TIDEMARK_TOKEN=$(openssl rand -hex 16) TIDEMARK_PASSWORD=$(openssl rand -hex 16)
#   docker compose up --build

x-common: &common
  TIDEMARK_KAFKA: kafka:9092
  DATABASE_URL: jdbc:postgresql://postgres:5432/shop
  DATABASE_USER: shop
  DATABASE_PASSWORD: ${TIDEMARK_PASSWORD:?choose a password for PostgreSQL and Grafana}

x-redis: &redis
  image: redis:7.4
  command: [redis-server, --save, '', --maxmemory, 256mb, --maxmemory-policy, volatile-lru]

x-invalidator: &invalidator
  build: {context: ., target: invalidator}
  restart: unless-stopped
  volumes: ['./ops/compose/invalidator.yml:/opt/tidemark/invalidator.yml:ro']

x-shop: &shop
  build: {context: ., target: shop}
  restart: unless-stopped

services:
  kafka:
    image: apache/kafka:4.0.0
    ports: ['127.0.0.1:9094:9094']
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093,HOST://:9094
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092,HOST://127.0.0.1:9094
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,HOST:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: shop
      POSTGRES_PASSWORD: ${TIDEMARK_PASSWORD:?choose a password for PostgreSQL and Grafana}
    volumes: ['./ops/shop/src/main/resources/io/tidemark/shop/catalog.sql:/docker-entrypoint-initdb.d/catalog.sql:ro']

  redis-eu:
    <<: *redis
    ports: ['127.0.0.1:6379:6379']

  redis-us:
    <<: *redis
    ports: ['127.0.0.1:6380:6379']

  invalidator-eu:
    <<: *invalidator
    ports: ['127.0.0.1:8081:8081']
    environment:
      <<: *common
      TIDEMARK_REGION: eu
      TIDEMARK_REDIS: redis://redis-eu:6379
      TIDEMARK_TOKEN: ${TIDEMARK_TOKEN:?choose a token of 16 characters or more}

  invalidator-us:
    <<: *invalidator
    ports: ['127.0.0.1:8082:8081']
    environment:
      <<: *common
      TIDEMARK_REGION: us
      TIDEMARK_REDIS: redis://redis-us:6379
      TIDEMARK_TOKEN: ${TIDEMARK_TOKEN:?choose a token of 16 characters or more}

  shop-eu:
    <<: *shop
    environment:
      <<: *common
      TIDEMARK_REDIS: redis://redis-eu:6379

  shop-us:
    <<: *shop
    environment:
      <<: *common
      TIDEMARK_REDIS: redis://redis-us:6379

  prometheus:
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/tidemark/compose/prometheus.yml, --storage.tsdb.path=/prometheus]
    ports: ['127.0.0.1:9090:9090']
    volumes:
      - ./ops/compose/prometheus.yml:/etc/tidemark/compose/prometheus.yml:ro
      - ./ops/monitoring/rules.yml:/etc/tidemark/monitoring/rules.yml:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ['127.0.0.1:3000:3000']
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${TIDEMARK_PASSWORD:?choose a password for PostgreSQL and Grafana}
    volumes:
      - ./ops/compose/grafana-datasource.yml:/etc/grafana/provisioning/datasources/tidemark.yml:ro
      - ./ops/compose/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/tidemark.yml:ro
      - ./ops/monitoring/dashboard.json:/etc/grafana/dashboards/tidemark.json:ro
