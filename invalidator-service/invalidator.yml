# One region's invalidator. docs/invalidator.md describes every setting.
region: ${TIDEMARK_REGION}
namespace: ${TIDEMARK_NAMESPACE}

kafka:
  bootstrap: ${TIDEMARK_KAFKA:-localhost:9092}

redis:
  uri: ${TIDEMARK_REDIS:-redis://localhost:6379}

server:
  applicationConnectors: []
  adminConnectors:
    - type: http
      bindHost: ${TIDEMARK_ADMIN_HOST:-127.0.0.1}
      port: ${TIDEMARK_ADMIN_PORT:-8081}
