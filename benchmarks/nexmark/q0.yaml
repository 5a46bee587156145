# Every bid as it is: the cost of reading and writing.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    select: [auction, bidder, price, ts, extra]
sinks:
  - {from: result, file: "${out}/result.csv"}
