global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: bura
    static_configs:
      - {targets: ["matchmaker:9100"], labels: {service: matchmaker}}
      - {targets: ["table:9100"], labels: {service: table}}
      - {targets: ["players:9100"], labels: {service: players}}
      - {targets: ["coach:9100"], labels: {service: coach}}
      - {targets: ["gateway:9100"], labels: {service: gateway}}
  - job_name: edge
    static_configs:
      - targets: ["edge:9100"]
