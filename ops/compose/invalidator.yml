# Both regions of docker-compose.yml. Each relays the shop's outbox, and they share one ledger.
region: ${TIDEMARK_REGION}
namespaces: shop
sourceLag: 0s

kafka:
  bootstrap: ${TIDEMARK_KAFKA}
redis:
  uri: ${TIDEMARK_REDIS}

ledger:
  url: ${DATABASE_URL}
  user: ${DATABASE_USER}
  password: ${DATABASE_PASSWORD}
outbox:
  name: shop
  url: ${DATABASE_URL}
  user: ${DATABASE_USER}
  password: ${DATABASE_PASSWORD}

tokens:
  - name: operator
    role: operator
    secret: ${TIDEMARK_TOKEN}

server:
  applicationConnectors: []
  adminConnectors:
    - type: http
      bindHost: ${TIDEMARK_ADMIN_HOST:-127.0.0.1}
      port: ${TIDEMARK_ADMIN_PORT:-8081}
  requestLog:
    appenders: []
