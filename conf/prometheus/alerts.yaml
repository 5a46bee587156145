# Alerts for a live job. Set the limits to suit its lag, its windows and its disks.
# Flink's reporter has a series for each task, so each rule sums or takes the highest.
# job_name is Flink's label for the job, and is empty under --metrics.
groups:
  - name: mullion
    rules:
      - alert: MullionDown
        expr: up{job=~"orders.*"} == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: MullionWatermarkBehind
        expr: max by (job, job_name, source) (mullion_source_watermark_lag_seconds) > 300
        for: 10m
        annotations:
          summary: "The watermark of {{ $labels.source }} is over five minutes behind, so results are too."

      - alert: MullionSourceCutOff
        expr: max by (job, job_name, source) (mullion_source_cut_off) == 1
        for: 2m
        annotations:
          summary: "{{ $labels.source }} cannot reach its brokers or its schema registry."

      - alert: MullionLateEvents
        expr: >-
          sum by (job, job_name, step) (rate(mullion_step_late_total[10m]))
          / sum by (job, job_name, step) (rate(mullion_step_read_total[10m])) > 0.01
        for: 10m
        annotations:
          summary: "Over 1% of the events of {{ $labels.step }} are late; mullion advise measures the lag that they need."

      - alert: MullionRejectedRecords
        expr: sum by (job, job_name, source) (increase(mullion_source_rejected_total[10m])) > 0
        annotations:
          summary: "{{ $labels.source }} has rejected records; the job's rejected rows say why."

      - alert: MullionRejectedRows
        expr: >-
          sum by (job, job_name, step) (increase(mullion_step_rejected_total[10m])
          + increase(mullion_step_rejected_results_total[10m])) > 0
        annotations:
          summary: "{{ $labels.step }} has rejected rows; the job's rejected rows say why."

      - alert: MullionUndeliverableRows
        expr: sum by (job, job_name, sink) (increase(mullion_sink_rejected_total[10m])) > 0
        annotations:
          summary: "{{ $labels.sink }} could not take some rows."

      - alert: MullionStateGrowing
        expr: >-
          max by (job, job_name) (mullion_state_bytes)
          > 2 * max by (job, job_name) (mullion_state_bytes offset 1d)
          and max by (job, job_name) (mullion_state_bytes) > 1e9
        for: 30m
        annotations:
          summary: "State has doubled in a day, and is over 1 GB."

      # Only Flink's reporter has these two series.
      - alert: MullionCheckpointsStopped
        expr: increase(flink_jobmanager_job_numberOfCompletedCheckpoints[10m]) == 0
        for: 5m
        annotations:
          summary: "No checkpoint has completed for a quarter of an hour."

      - alert: MullionRestarting
        expr: increase(flink_jobmanager_job_numRestarts[30m]) > 3
        annotations:
          summary: "The job has restarted more than three times in half an hour."
