tests:
  a payment is compared with the three days before it:
    - send: [{ts: 2025-03-10 09:00:00, card: 0042, amount: 10}]
    - watermark: 2025-03-12 08:00:00
      expect:
        features: [{spend_1h: 10, spend_3d: 10}]
    - send: [{ts: 2025-03-12 08:00:00, card: 0042, amount: 90}]
    - watermark: 2025-03-12 08:00:01
      expect:
        features: [{spend_1h: 90, spend_3d: 100, times_usual_1h: 1, times_usual_3d: 1.8}]

  a card's current values decay with no further payment:
    - send: [{ts: 2025-03-12 08:30:00, card: 0042, amount: 90}]
    - watermark: 2025-03-12 09:00:00
      expect:
        current: [{card: 0042, spend_1h: 90, spend_1d: 90, spend_3d: 90}]
    - watermark: 2025-03-12 10:00:00
      expect:
        current: [{card: 0042, spend_1h: 0, spend_1d: 90, spend_3d: 90}]
