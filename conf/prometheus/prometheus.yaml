# Scrapes a job in either of its two ways, so that the same rules serve both. Keep the one you use.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yaml

scrape_configs:
  # mullion run job.yaml --metrics 9464
  - job_name: orders
    static_configs:
      - targets: ["127.0.0.1:9464"]

  # Flink's Prometheus reporter, on the JobManager and on each TaskManager.
  - job_name: orders-on-flink
    static_configs:
      - targets: ["jobmanager:9249", "taskmanager-1:9249", "taskmanager-2:9249"]
    metric_relabel_configs:
      # Flink puts its scope before every name.
      - source_labels: [__name__]
        regex: flink_taskmanager_job_task_(mullion_.+)
        target_label: __name__
      - source_labels: [__name__]
        regex: flink_jobmanager_job_lastCheckpointFullSize
        target_label: __name__
        replacement: mullion_state_bytes
