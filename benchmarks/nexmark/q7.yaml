# The highest bids of each ten seconds.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  highest:
    from: bid
    window: {type: fixed, size: 10s}
    compute: {price: max(price)}
  pairs:
    from: highest
    key: price
    join: {with: bid, between: [-9999ms, 0s]}
  result:
    from: pairs
    select: [bid_auction, price, bid_bidder, bid_ts, bid_extra]
sinks:
  - {from: result, file: "${out}/result.csv"}
