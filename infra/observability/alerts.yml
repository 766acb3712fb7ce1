groups:
  - name: peirce
    rules:
      - alert: ServiceFallsBehind
        expr: max by (service) (peirce_consumer_lag) > 1000
        for: 10m
        annotations: { summary: "{{ $labels.service }} needs more replicas." }
      - alert: DeadLetter
        expr: sum(increase(peirce_errors_total{code="dead_letter"}[10m])) > 0
        annotations: { summary: "A service gave up on a run. See `peirce dead-letters`." }
      - alert: ServerUnavailable
        expr: sum by (code) (rate(peirce_errors_total{code=~".+_unavailable"}[2m])) > 0
        for: 3m
        annotations: { summary: "Services can't reach a server: {{ $labels.code }}." }
