# For the compose file. Elsewhere, give Waybill's targets the same `job` and `service` labels.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: waybill
    authorization:
      credentials_file: /keys/metrics.key
    # By DNS, so that every container of a scaled service is found.
    dns_sd_configs:
      - names: [receiver, delivery-worker, monitor, status-api]
        type: A
        port: 8080
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
