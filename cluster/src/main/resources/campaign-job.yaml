# The fault campaign's job, without its sinks. The package dev.mullion.cluster.audit works out the
# same rows. Event times are multiples of 10 ms, so none falls on a duration that ends in 5.
# Each shard costs a read and a write of state whenever it has an event or the watermark moves.
shards: 6
sources:
  orders:
    kafka: {brokers: "${brokers}", topic: orders, group: campaign, start: "${start}"}
    time: ts
    lag: 1s
steps:
  fixed:
    from: orders
    where: kind <> 'end'
    key: user
    window: {type: fixed, size: 4s}
    early: {events: 2}
    allowed_lateness: 1s
    compute: {ids: collect(id), spent: sum(price)}
  leaders:
    from: fixed
    top: {n: 3, by: [spent, user ASC]}
  rolled:
    from: fixed
    key: user
    window: {type: fixed, size: 20s}
    compute: {windows: count(*), spent: sum(spent)}
  alike:
    from: fixed
    key: {parity: spent % 2}
    trailing: [10s]
    compute: {n: count(*)}
  ever:
    from: orders
    where: kind <> 'end'
    key: user
    window: {type: global}
    early: 1s
    compute: {n: count(*), id_sum: sum(id)}
  sliding:
    from: orders
    where: kind <> 'end'
    key: user
    window: {type: sliding, size: 6s, every: 2s}
    compute: {n: count(*), id_sum: sum(id)}
  cumulating:
    from: orders
    where: kind <> 'end'
    key: user
    window: {type: cumulating, size: 12s, every: 3s}
    compute: {n: count(*), id_sum: sum(id)}
  sessions:
    from: orders
    where: kind <> 'end'
    key: user
    window: {type: session, gap: 1s}
    early: 200ms
    allowed_lateness: 1s
    compute: {ids: collect(id)}
  visits:
    from: orders
    where: kind <> 'end'
    key: user
    window: {type: session, gap: 1s}
    compute: {ids: collect(id)}
  counted:
    from: orders
    where: kind <> 'end'
    key: user
    window: {type: count, size: 5, timeout: 3s}
    compute: {opening: first(id), ids: collect(id)}
  trailed:
    from: orders
    where: kind <> 'end'
    key: user
    trailing: [3s]
    compute: {n: count(*), id_sum: sum(id)}
  instant:
    from: orders
    where: kind <> 'end'
    key: till
    trailing: [3s]
    emit: immediate
    allowed_lateness: 1s
    compute: {n: count(*), id_sum: sum(id)}
  running:
    from: orders
    where: kind <> 'end'
    key: user
    running: {ttl: 2s}
    compute: {n: count(*), id_sum: sum(id)}
  deduped:
    from: orders
    where: kind <> 'end'
    key: user
    dedupe: {within: 2s}
  silences:
    from: orders
    where: kind <> 'end'
    key: user
    timeout: {after: 1505ms}
  payments:
    from: orders
    where: kind = 'payment'
  paired:
    from: orders
    where: kind = 'order'
    key: user
    join: {with: payments, between: [0s, 2s], type: left}
  priced:
    from: orders
    where: kind = 'order'
    key: user
    join: {with: payments, type: asof, between: [-5s, 0s]}
  matched:
    from: orders
    where: kind <> 'end'
    key: user
    match:
      pattern: small+ large
      define: {small: amount < 50, large: amount >= 60}
      within: 3s
    compute: {closing: last(id), taken: collect(id)}
  alerts:
    from: orders
    where: kind <> 'end'
    key: user
    alert: {when: amount >= 40, for: 500ms, resolve_after: 3005ms}
