global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: peirce
    # A service's name resolves to every one of its replicas.
    dns_sd_configs:
      - names: [analyst, synthesizer, challenger, integrator, verdict, aggregator]
        type: A
        port: 9464
  - job_name: gateway
    static_configs:
      - targets: ["collector:8889"]
