# yaml-language-server: $schema=../job.schema.json
# Counts how many visits to a product go on to the cart, and then to an order, within an hour.
sources:
  clicks: {file: samples/clicks.csv, time: ts}
steps:
  visits:
    from: clicks
    key: user
    match:
      pattern: viewed (other*? carted (other*? ordered)?)? other*
      define:
        viewed: page IN ('/shoes', '/hats')
        carted: page = '/cart'
        ordered: page = '/orders'
      within: 1h
    compute:
      carts: count(*) FILTER (WHERE carted)
      orders: count(*) FILTER (WHERE ordered)
  funnel:
    from: visits
    window: {type: fixed, size: 1d}
    compute:
      viewed: count(*)
      carted: sum(carts)
      ordered: sum(orders)
