# Prometheus alert rules for hubs that are scraped as the job "millrace".
groups:
  - name: millrace
    rules:
      - alert: MillraceDown
        expr: up{job="millrace"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "The hub {{ $labels.instance }} does not answer. Rerun SDKs that log to it are losing data."
      - alert: MillraceUnhealthy
        expr: millrace_healthy == 0 or millrace_ready == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "The hub {{ $labels.instance }} cannot be relied on. Its /healthz gives the reason."
      - alert: MillraceWritersWait
        expr: rate(millrace_stalled_seconds_total[5m]) > 0.5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Writers wait for the hub {{ $labels.instance }} more than half of the time."
      - alert: MillraceDiskFilling
        expr: millrace_journal_bytes / millrace_journal_limit_bytes > 0.8
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The journal of {{ $labels.instance }} is near its disk limit."
      - alert: MillraceRefusesData
        expr: increase(millrace_refused_messages_total[10m]) > 0 or increase(millrace_refused_clients_total[10m]) > 10
        for: 0m
        labels:
          severity: warning
        annotations:
          summary: "The hub {{ $labels.instance }} has refused messages or clients. Its log says whose."
      - alert: MillraceForwardingBehind
        expr: millrace_forward_backlog_seconds > 3600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Data on {{ $labels.instance }} has waited over an hour to be forwarded."
      - alert: MillraceSubscriberFailed
        expr: millrace_subscriber_failed == 1
        for: 0m
        labels:
          severity: warning
        annotations:
          summary: "The subscriber {{ $labels.subscriber }} on {{ $labels.instance }} was cut off."
