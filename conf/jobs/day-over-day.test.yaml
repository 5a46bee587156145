tests:
  the day of 25 hours is compared with the day before:
    - send:
        - {ts: 2025-10-25 12:00:00, shop: a, amount: 10}
        - {ts: 2025-10-26 00:30:00, shop: a, amount: 5}
        - {ts: 2025-10-26 23:30:00, shop: a, amount: 7}
    - end: true
      expect:
        compared: [{total: 10, change: null}, {total: 12, change: 2}]

  a day after one with no sales has nothing to compare with, though only 47 hours have passed:
    - send:
        - {ts: 2025-03-29 12:00:00, shop: a, amount: 10}
        - {ts: 2025-03-31 12:00:00, shop: a, amount: 30}
    - end: true
      expect:
        compared: [{total: 10, change: null}, {total: 30, change: null}]
