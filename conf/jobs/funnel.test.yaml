tests:
  a stage counts once in a visit, and only after the stage before it:
    - send:
        - {ts: 2025-03-12 09:00:00, user: a, page: /shoes}
        - {ts: 2025-03-12 09:01:00, user: a, page: /hats}
        - {ts: 2025-03-12 09:02:00, user: a, page: /cart}
        - {ts: 2025-03-12 09:03:00, user: a, page: /cart}
        - {ts: 2025-03-12 09:04:00, user: a, page: /orders}
        - {ts: 2025-03-12 09:00:00, user: b, page: /hats}
        - {ts: 2025-03-12 09:01:00, user: b, page: /orders}
        - {ts: 2025-03-12 09:02:00, user: b, page: /cart}
        - {ts: 2025-03-12 09:00:00, user: c, page: /hats}
        - {ts: 2025-03-12 09:01:00, user: c, page: /shoes}
        - {ts: 2025-03-12 10:00:01, user: c, page: /cart}
    - end: true
      expect:
        funnel: [{viewed: 3, carted: 2, ordered: 1}]
