tests:
  a new leader moves the others down, and the last one out:
    - send: [{ts: 2025-03-12 09:00:00, user: bo, amount: 5}]
      expect:
        leaders: [{user: bo, rank: 1, pane: early}]
    - send: [{ts: 2025-03-12 09:00:01, user: cy, amount: 5}]
      expect:
        leaders: [{user: cy, rank: 2, pane: early}]
    - send: [{ts: 2025-03-12 09:00:02, user: dee, amount: 1}]
    - send: [{ts: 2025-03-12 09:00:03, user: dee, amount: 9}]
      expect:
        leaders:
          - {user: dee, total: 10, rank: 1, pane: early}
          - {user: bo, rank: 2, pane: early}
          - {user: cy, rank: 2, pane: retract}
    - watermark: 2025-03-13 00:00:00
      expect:
        leaders: [{user: dee, rank: 1, pane: on_time}, {user: bo, rank: 2, pane: on_time}]
