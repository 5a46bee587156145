# The bids on one auction in 123.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    where: auction % 123 = 0
    select: [auction, price]
sinks:
  - {from: result, file: "${out}/result.csv"}
