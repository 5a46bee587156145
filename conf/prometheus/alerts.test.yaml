# promtool test rules conf/prometheus/alerts.test.yaml
rule_files:
  - alerts.yaml

tests:
  - name: a healthy job raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="orders"}', values: 1x30}
      - {series: 'mullion_source_watermark_lag_seconds{job="orders", source="s"}', values: 12x30}
      - {series: 'mullion_source_cut_off{job="orders", source="s"}', values: 0x30}
      - {series: 'mullion_source_rejected_total{job="orders", source="s"}', values: 0x30}
      - {series: 'mullion_step_read_total{job="orders", step="t"}', values: 0+1000x30}
      - {series: 'mullion_step_late_total{job="orders", step="t"}', values: 0+1x30}
      - {series: 'mullion_state_bytes{job="orders"}', values: 2000000000x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: a job with every fault raises every alert
    interval: 1m
    input_series:
      - {series: 'up{job="orders"}', values: 0x1500}
      - {series: 'mullion_source_watermark_lag_seconds{job="orders", source="s"}', values: 0+60x1500}
      - {series: 'mullion_source_cut_off{job="orders", source="s"}', values: 1x1500}
      - {series: 'mullion_source_rejected_total{job="orders", source="s"}', values: 0x1495 1x4}
      - {series: 'mullion_step_read_total{job="orders", step="t"}', values: 0+1000x1500}
      - {series: 'mullion_step_late_total{job="orders", step="t"}', values: 0+20x1500}
      - {series: 'mullion_step_rejected_total{job="orders", step="t"}', values: 0x1500}
      - {series: 'mullion_step_rejected_results_total{job="orders", step="t"}', values: 0x1495 1x4}
      - {series: 'mullion_sink_rejected_total{job="orders", sink="k"}', values: 0x1495 1x4}
      - {series: 'mullion_state_bytes{job="orders"}', values: 0+1000000x1500}
      - {series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job="orders"}', values: 7x1500}
      - {series: 'flink_jobmanager_job_numRestarts{job="orders"}', values: 0+1x1500}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 1500m
        exp_samples: [{labels: "{}", value: 10}]
