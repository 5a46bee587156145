# Each auction's bids in a day, by band of price, and their prices.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    key: auction
    window: {type: fixed, size: 1d}
    compute:
      bids: count(*)
      low_bids: count(*) FILTER (WHERE price < 10000)
      middle_bids: count(*) FILTER (WHERE price >= 10000 AND price < 1000000)
      high_bids: count(*) FILTER (WHERE price >= 1000000)
      lowest: min(price)
      highest: max(price)
      mean: floor(avg(price))
      total: sum(price)
sinks:
  - {from: result, file: "${out}/result.csv"}
