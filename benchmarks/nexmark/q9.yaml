# Each auction's winning bid: the highest, and of those the first. No auction lasts over ten seconds.
params: {data: data, out: out}
sources:
  auction: {file: "${data}/auction/*.csv", time: ts}
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  pairs:
    from: auction
    key: id
    join: {with: bid, key: auction, between: [0s, 10s]}
  won:
    from: pairs
    where: bid_ts <= expires
    key: [id, item, reserve, seller, category]
    window: {type: global}
    compute:
      bidder: max_by(bid_bidder, bid_price)
      price: max(bid_price)
      at: max_by(bid_ts, bid_price)
  result:
    from: won
    select: [id, item, reserve, seller, category, bidder, price, at]
sinks:
  - {from: result, file: "${out}/result.csv"}
