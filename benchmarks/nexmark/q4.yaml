# The mean winning price in each category. No auction lasts over ten seconds.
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
    key: [id, category]
    window: {type: global}
    compute: {price: max(bid_price)}
  means:
    from: won
    key: category
    window: {type: global}
    compute: {mean: floor(avg(price))}
  result:
    from: means
    select: [category, mean]
sinks:
  - {from: result, file: "${out}/result.csv"}
