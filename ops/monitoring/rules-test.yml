# promtool test rules rules-test.yml. Each case has series that must fire, and some that must not.
rule_files: [rules.yml]
evaluation_interval: 30s

tests:
  - name: TidemarkHitRateLow
    interval: 1m
    input_series:
      - {series: 'tidemark_requests_total{namespace="shop",cache="cold",result="l1"}', values: 0+790x30}
      - {series: 'tidemark_requests_total{namespace="shop",cache="cold",result="load"}', values: 0+210x30}
      - {series: 'tidemark_requests_total{namespace="shop",cache="warm",result="l1"}', values: 0+500x30}
      - {series: 'tidemark_requests_total{namespace="shop",cache="warm",result="l2"}', values: 0+310x30}
      - {series: 'tidemark_requests_total{namespace="shop",cache="warm",result="load"}', values: 0+190x30}
      - {series: 'tidemark_requests_total{namespace="shop",cache="idle",result="l1"}', values: 0+1x30}
      - {series: 'tidemark_requests_total{namespace="shop",cache="idle",result="load"}', values: 0+9x30}
    alert_rule_test:
      - eval_time: 10m
        alertname: TidemarkHitRateLow
        exp_alerts: []
      - eval_time: 25m
        alertname: TidemarkHitRateLow
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cache: cold}
            exp_annotations:
              summary: Cache cold answers under 80% of its reads
              runbook: docs/operations.md#tidemarkhitratelow

  - name: TidemarkMissesSlow
    interval: 1m
    input_series:
      - {series: 'tidemark_misses_seconds_bucket{namespace="shop",cache="slow",le="1.0"}', values: 0+97x15}
      - {series: 'tidemark_misses_seconds_bucket{namespace="shop",cache="slow",le="2.0"}', values: 0+100x15}
      - {series: 'tidemark_misses_seconds_bucket{namespace="shop",cache="slow",le="+Inf"}', values: 0+100x15}
      - {series: 'tidemark_misses_seconds_bucket{namespace="shop",cache="quick",le="1.0"}', values: 0+995x15}
      - {series: 'tidemark_misses_seconds_bucket{namespace="shop",cache="quick",le="2.0"}', values: 0+1000x15}
      - {series: 'tidemark_misses_seconds_bucket{namespace="shop",cache="quick",le="+Inf"}', values: 0+1000x15}
    alert_rule_test:
      - eval_time: 10m
        alertname: TidemarkMissesSlow
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cache: slow}
            exp_annotations:
              summary: Misses in slow take over 1 s at p99
              runbook: docs/operations.md#tidemarkmissesslow

  - name: TidemarkRedisMemoryHigh
    interval: 1m
    input_series:
      - {series: 'tidemark_redis_memory_ratio{region="eu",namespace="shop",redis="main",instance="a"}', values: 0.86x10}
      - {series: 'tidemark_redis_memory_ratio{region="us",namespace="shop",redis="main",instance="b"}', values: 0.84x10}
    alert_rule_test:
      - eval_time: 8m
        alertname: TidemarkRedisMemoryHigh
        exp_alerts:
          - exp_labels: {severity: warning, region: eu, redis: main}
            exp_annotations:
              summary: Redis main in eu is over 85% of maxmemory
              runbook: docs/operations.md#tidemarkredismemoryhigh

  - name: TidemarkHotKey
    interval: 1m
    input_series:
      - {series: 'tidemark_hot_key_rate{namespace="shop",cache="products",key="42",instance="a"}', values: 600x5}
      - {series: 'tidemark_hot_key_rate{namespace="shop",cache="products",key="42",instance="b"}', values: 600x5}
      - {series: 'tidemark_hot_key_rate{namespace="shop",cache="products",key="7",instance="a"}', values: 900x5}
    alert_rule_test:
      - eval_time: 4m
        alertname: TidemarkHotKey
        exp_alerts:
          - exp_labels: {severity: info, namespace: shop, cache: products, key: '42'}
            exp_annotations:
              summary: A key of products gets over 1,000 requests a second
              runbook: docs/operations.md#tidemarkhotkey

  - name: TidemarkRegionBehind
    interval: 1m
    input_series:
      - {series: 'tidemark_log_vouched_age_seconds{region="eu",namespace="shop",redis="main",instance="a"}', values: 0.1x10}
      - {series: 'tidemark_log_vouched_age_seconds{region="eu",namespace="shop",redis="main",instance="b"}', values: 90x10}
      - {series: 'tidemark_log_vouched_age_seconds{region="us",namespace="shop",redis="main",instance="c"}', values: 0.1x2 20x7}
      - {series: 'tidemark_log_vouched_age_seconds{region="asia",namespace="shop",redis="main",instance="d"}', values: 0.1x5 stale}
    alert_rule_test:
      - eval_time: 2m
        alertname: TidemarkRegionBehind
        exp_alerts: []
      - eval_time: 5m
        alertname: TidemarkRegionBehind
        exp_alerts:
          - exp_labels: {severity: critical, region: us, namespace: shop, redis: main}
            exp_annotations:
              summary: Region us is not applying the invalidations of shop
              runbook: docs/operations.md#tidemarkregionbehind
      - eval_time: 8m
        alertname: TidemarkRegionBehind
        exp_alerts:
          - exp_labels: {severity: critical, region: us, namespace: shop, redis: main}
            exp_annotations:
              summary: Region us is not applying the invalidations of shop
              runbook: docs/operations.md#tidemarkregionbehind
          - exp_labels: {severity: critical, region: asia, namespace: shop, redis: main}
            exp_annotations:
              summary: Region asia is not applying the invalidations of shop
              runbook: docs/operations.md#tidemarkregionbehind

  - name: TidemarkInstanceBlind
    interval: 1m
    input_series:
      - {series: 'tidemark_blind{namespace="shop",instance="a"}', values: 1x5}
      - {series: 'tidemark_blind{namespace="search",instance="b"}', values: 0x5}
      - {series: 'tidemark_instances{namespace="search",state="blind"}', values: 0x5}
      - {series: 'tidemark_instances{namespace="ads",state="blind"}', values: 2x5}
    alert_rule_test:
      - eval_time: 3m
        alertname: TidemarkInstanceBlind
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop}
            exp_annotations:
              summary: Instances of shop are blind, and reload what they serve
              runbook: docs/operations.md#tidemarkinstanceblind
          - exp_labels: {severity: critical, namespace: ads}
            exp_annotations:
              summary: Instances of ads are blind, and reload what they serve
              runbook: docs/operations.md#tidemarkinstanceblind

  - name: TidemarkPurgeBacklog
    interval: 1m
    input_series:
      - {series: 'tidemark_purge_behind_seconds{region="eu",namespace="shop",redis="main",instance="a"}', values: 61+60x10}
      - {series: 'tidemark_purge_behind_seconds{region="us",namespace="shop",redis="main",instance="b"}', values: 1 90 90 1x7}
    alert_rule_test:
      - eval_time: 8m
        alertname: TidemarkPurgeBacklog
        exp_alerts:
          - exp_labels: {severity: warning, region: eu, namespace: shop, redis: main}
            exp_annotations:
              summary: The purge in eu is over a minute behind
              runbook: docs/operations.md#tidemarkpurgebacklog

  - name: TidemarkMalformedEvents
    interval: 1m
    input_series:
      - {series: 'tidemark_events_malformed_total{namespace="shop"}', values: 0 0 1x20}
      - {series: 'tidemark_events_malformed_total{namespace="search"}', values: 5x22}
    alert_rule_test:
      - eval_time: 3m
        alertname: TidemarkMalformedEvents
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop}
            exp_annotations:
              summary: Events for shop were not fully understood
              runbook: docs/operations.md#tidemarkmalformedevents
      - eval_time: 20m
        alertname: TidemarkMalformedEvents
        exp_alerts: []

  - name: TidemarkOutboxStuck
    interval: 1m
    input_series:
      - {series: 'tidemark_outbox_oldest_seconds{outbox="orders"}', values: 11+60x5}
      - {series: 'tidemark_outbox_oldest_seconds{outbox="catalog"}', values: 0.2x5}
      - {series: 'tidemark_outbox_readable{outbox="catalog"}', values: 1x5}
      - {series: 'tidemark_outbox_readable{outbox="users"}', values: 0x5}
    alert_rule_test:
      - eval_time: 3m
        alertname: TidemarkOutboxStuck
        exp_alerts:
          - exp_labels: {severity: critical, outbox: orders}
            exp_annotations:
              summary: Invalidations are waiting in the outbox orders, or it cannot be read
              runbook: docs/operations.md#tidemarkoutboxstuck
          - exp_labels: {severity: critical, outbox: users}
            exp_annotations:
              summary: Invalidations are waiting in the outbox users, or it cannot be read
              runbook: docs/operations.md#tidemarkoutboxstuck

  - name: TidemarkAuditMismatch
    interval: 1m
    input_series:
      - {series: 'tidemark_audits_total{namespace="shop",cache="wrong",result="mismatch"}', values: 0 0 1x5}
      - {series: 'tidemark_audits_total{namespace="shop",cache="right",result="mismatch"}', values: 0x7}
      - {series: 'tidemark_audits_total{namespace="shop",cache="right",result="inconclusive"}', values: 0+9x7}
    alert_rule_test:
      - eval_time: 4m
        alertname: TidemarkAuditMismatch
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cache: wrong}
            exp_annotations:
              summary: Cache wrong served a value that no invalidation reached
              runbook: docs/operations.md#tidemarkauditmismatch
