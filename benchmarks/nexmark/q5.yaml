# Every two seconds, the auctions with the most bids in the last ten.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  counts:
    from: bid
    key: auction
    window: {type: sliding, size: 10s, every: 2s}
    compute: {bids: count(*)}
  hottest:
    from: counts
    top: {n: 1, by: bids}
  result:
    from: hottest
    select: [window_start, auction, bids]
sinks:
  - {from: result, file: "${out}/result.csv"}
