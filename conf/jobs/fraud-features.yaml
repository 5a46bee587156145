# yaml-language-server: $schema=../job.schema.json
# Gives each live payment its card's recent spend, and keeps a table of each card's current totals.
# It needs a Kafka topic, files of the days before, and a database.
params:
  brokers: localhost:9092
  database: jdbc:postgresql://localhost/fraud
  past: payments/*.csv
  handover: 2025-03-12 00:00:00
sources:
  payments:
    kafka: {brokers: "${brokers}", topic: payments}
    history: {file: "${past}", until: "${handover}"}
    time: ts
    lag: 5s
steps:
  features:
    from: payments
    key: card
    trailing: [1h, 3d]
    compute:
      spend: sum(amount)
      times_usual: round(amount / avg(amount), 2)
  current:
    from: payments
    key: card
    window: {type: sliding, size: [1h, 1d, 3d], every: 1h}
    fill: 1h # one last row, which takes a quiet card to zero
    compute:
      spend: coalesce(sum(amount), 0)
sinks:
  - {from: features, emit_from: "${handover}", kafka: {brokers: "${brokers}", topic: features}}
  - {from: current, jdbc: {url: "${database}", table: card_totals, key: [card]}}
  - {from: late, kafka: {brokers: "${brokers}", topic: late-payments}}
  - {from: rejected, kafka: {brokers: "${brokers}", topic: bad-payments}}
