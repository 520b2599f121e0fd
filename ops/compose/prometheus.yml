global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [../monitoring/rules.yml]

scrape_configs:
  - job_name: invalidator
    metrics_path: /prometheus
    static_configs:
      - targets: ['invalidator-eu:8081', 'invalidator-us:8081']
  - job_name: shop
    metrics_path: /prometheus
    static_configs:
      - targets: ['shop-eu:8080', 'shop-us:8080']
