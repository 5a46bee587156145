# Each auction's ten highest bids; of equal ones, the earlier.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  each:
    from: bid
    # top ranks the rows of a window, and no two bids have one time.
    key: [auction, ts, bidder, price, channel]
    window: {type: global}
    compute: {n: count(*)}
  best:
    from: each
    key: auction
    top: {n: 10, by: [price, ts ASC]}
  result:
    from: best
    select: [auction, bidder, price, channel, ts, rank]
sinks:
  - {from: result, file: "${out}/result.csv"}
