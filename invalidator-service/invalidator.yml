# One region's invalidator. docs/invalidator.md describes every setting.
region: ${TIDEMARK_REGION}
namespaces: ${TIDEMARK_NAMESPACES}

# 0s if loaders read the primary database; otherwise the most that a replica can be behind.
sourceLag: ${TIDEMARK_SOURCE_LAG}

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
