# At each sale, the mean price of that seller's last ten, in the order of their listing.
# No auction lasts over ten seconds.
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
    key: [id, seller]
    # An auction's pairs all have its time, so this window holds them and keeps that time.
    window: {type: fixed, size: 1ms}
    compute: {price: max(bid_price)}
  means:
    from: won
    key: seller
    window: {type: count, size: 10, every: 1}
    compute: {mean: floor(avg(price))}
  result:
    from: means
    select: [seller, mean]
sinks:
  - {from: result, file: "${out}/result.csv"}
