# Every bid, with its price in euros.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    select: [auction, bidder, 0.908 * price AS euros, ts, extra]
sinks:
  - {from: result, file: "${out}/result.csv"}
