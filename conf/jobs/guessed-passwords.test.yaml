tests:
  a match comes with its success, and leaves out a failure that is too old:
    - send:
        - {ts: 2025-03-12 08:49:00, account: a, outcome: fail}
        - {ts: 2025-03-12 08:58:00, account: a, outcome: fail}
        - {ts: 2025-03-12 08:58:10, account: a, outcome: fail}
        - {ts: 2025-03-12 08:58:20, account: a, outcome: fail}
        - {ts: 2025-03-12 09:00:00, account: a, outcome: ok, address: 192.0.2.9}
    - watermark: 2025-03-12 09:00:01
      expect:
        guessed: [{window_start: 2025-03-12 08:58, failures: 3, address: 192.0.2.9}]

  a success in between starts the count again:
    - send:
        - {ts: 2025-03-12 09:00:00, account: a, outcome: fail}
        - {ts: 2025-03-12 09:00:01, account: a, outcome: fail}
        - {ts: 2025-03-12 09:00:02, account: a, outcome: ok}
        - {ts: 2025-03-12 09:00:03, account: a, outcome: fail}
        - {ts: 2025-03-12 09:00:04, account: a, outcome: ok}
    - end: true
      expect: {guessed: []}
