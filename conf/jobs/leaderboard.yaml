# yaml-language-server: $schema=../job.schema.json
# Keeps today's two biggest spenders up to date as the orders come.
sources:
  orders: {file: samples/orders.csv, time: ts, replay: true, lag: 0s}
steps:
  spend:
    from: orders
    key: user
    window: {type: fixed, size: 1d}
    early: {events: 1}
    compute:
      total: sum(amount)
  leaders:
    from: spend
    top: {n: 2, by: [total, user ASC]}
