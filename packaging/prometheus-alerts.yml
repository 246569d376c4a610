# Example rules for the metrics in records.metrics_file, which cover the last 24 hours.
groups:
  - name: ibguard
    rules:
      - alert: IbguardJobsFallBack
        expr: >
          sum by (instance) (ibguard_node_seconds{fabric=~"tcp|ipoib"})
          / sum by (instance) (ibguard_node_seconds{fabric!~"none|unknown"}) > 0.1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of communicating node time did not use RDMA"
          description: "`ibguard report --since 1d` names the users, programs and causes."

      - alert: IbguardManyDrains
        expr: sum by (instance) (ibguard_drains) >= 5
        labels: {severity: warning}
        annotations:
          summary: "ibguard drained nodes {{ $value }} times in a day"
          description: "`ibguard drained` gives the evidence and the remedy."

      - alert: IbguardPortErrors
        expr: ibguard_port_error_runs >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} {{ $labels.port }} counted errors during {{ $value }} runs"
          description: "Reseat or replace its cable."

      - alert: IbguardJobsUnmeasured
        expr: >
          sum by (instance) (ibguard_node_seconds{fabric="unknown"})
          / sum by (instance) (ibguard_node_seconds{fabric!="none"}) > 0.25
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "The fabric of {{ $value | humanizePercentage }} of multi-node time is unknown"
          description: "`ibguard job ID` says why, and `ibguard doctor` checks the installation."

      - alert: IbguardMetricsStale
        expr: time() - ibguard_report_timestamp_seconds > 600 or absent(ibguard_report_timestamp_seconds)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "ibguardctld has stopped writing metrics"
          description: "While it is down, jobs run but no node is drained."
