tests:
  a payment takes the last rate at or before it, unless that is over a day old:
    - send:
        rates:
          - {ts: 2025-03-12 09:00:00, currency: GBP, euros: 1.18}
          - {ts: 2025-03-12 09:30:00, currency: GBP, euros: 1.20}
        payments:
          - {ts: 2025-03-12 09:29:59, id: a, currency: GBP, amount: 10}
          - {ts: 2025-03-12 09:30:00, id: b, currency: GBP, amount: 10}
          - {ts: 2025-03-13 09:30:01, id: c, currency: GBP, amount: 10}
    - end: true
      expect:
        converted: [{id: a, euros: 11.8}, {id: b, euros: 12}, {id: c, euros: null}]
