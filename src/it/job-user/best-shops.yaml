params: {least: 0}
steps:
  hourly:
    from: orders
    where: cents >= ${least}
    key: shop
    window: {type: fixed, size: 1h}
    compute: {orders: count(*), revenue: sum(cents)}
  best:
    from: hourly
    top: {n: 1, by: revenue}
