# yaml-language-server: $schema=../job.schema.json
# Compares each day's sales with the day before, also when a day has 23 or 25 hours.
zone: Europe/London
sources:
  sales: {file: samples/sales.csv, time: ts}
steps:
  daily:
    from: sales
    key: shop
    window: {type: fixed, size: 1d}
    compute:
      total: sum(amount)
  compared:
    from: daily
    key: shop
    running: {ttl: 36h} # longer than any day, and shorter than any two
    compute:
      change: total - lag(total)
