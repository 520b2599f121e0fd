# Scrape both the invalidators' /prometheus and your services' Micrometer registries.
groups:
  - name: tidemark
    rules:
      - alert: TidemarkHitRateLow
        expr: |
          sum by (namespace, cache) (rate(tidemark_requests_total{result=~"l1|l2|stale"}[10m]))
            / (sum by (namespace, cache) (rate(tidemark_requests_total[10m])) > 1) < 0.8
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Cache {{ $labels.cache }} answers under 80% of its reads
          runbook: docs/operations.md#tidemarkhitratelow

      - alert: TidemarkMissesSlow
        expr: |
          histogram_quantile(0.99,
            sum by (namespace, cache, le) (rate(tidemark_misses_seconds_bucket[5m]))) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Misses in {{ $labels.cache }} take over 1 s at p99
          runbook: docs/operations.md#tidemarkmissesslow

      - alert: TidemarkRedisMemoryHigh
        expr: max by (region, redis) (tidemark_redis_memory_ratio) > 0.85
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Redis {{ $labels.redis }} in {{ $labels.region }} is over 85% of maxmemory
          runbook: docs/operations.md#tidemarkredismemoryhigh

      - alert: TidemarkHotKey
        expr: sum by (namespace, cache, key) (tidemark_hot_key_rate) > 1000
        for: 2m
        labels: {severity: info}
        annotations:
          summary: A key of {{ $labels.cache }} gets over 1,000 requests a second
          runbook: docs/operations.md#tidemarkhotkey

      - alert: TidemarkRegionBehind
        expr: |
          # The best replica counts, since any one keeps the log current. With none, there is no series.
          min by (region, namespace, redis) (tidemark_log_vouched_age_seconds) > 5
          or
          (max by (region, namespace, redis) (max_over_time(tidemark_log_vouched_age_seconds[1h]))
            unless max by (region, namespace, redis) (tidemark_log_vouched_age_seconds))
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Region {{ $labels.region }} is not applying the invalidations of {{ $labels.namespace }}
          runbook: docs/operations.md#tidemarkregionbehind

      - alert: TidemarkInstanceBlind
        expr: |
          count by (namespace) (tidemark_blind == 1)
          or
          max by (namespace) (tidemark_instances{state="blind"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Instances of {{ $labels.namespace }} are blind, and reload what they serve
          runbook: docs/operations.md#tidemarkinstanceblind

      - alert: TidemarkPurgeBacklog
        expr: min by (region, namespace, redis) (tidemark_purge_behind_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The purge in {{ $labels.region }} is over a minute behind
          runbook: docs/operations.md#tidemarkpurgebacklog

      - alert: TidemarkMalformedEvents
        expr: max by (namespace) (increase(tidemark_events_malformed_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Events for {{ $labels.namespace }} were not fully understood
          runbook: docs/operations.md#tidemarkmalformedevents

      - alert: TidemarkOutboxStuck
        expr: |
          max by (outbox) (tidemark_outbox_oldest_seconds) > 10
          or
          max by (outbox) (tidemark_outbox_readable) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Invalidations are waiting in the outbox {{ $labels.outbox }}, or it cannot be read
          runbook: docs/operations.md#tidemarkoutboxstuck

      - alert: TidemarkAuditMismatch
        expr: sum by (namespace, cache) (increase(tidemark_audits_total{result="mismatch"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Cache {{ $labels.cache }} served a value that no invalidation reached
          runbook: docs/operations.md#tidemarkauditmismatch
