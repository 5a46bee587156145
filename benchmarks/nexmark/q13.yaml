# Every bid, with a label from a table of 10,000 rows.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
tables:
  side: {file: "${data}/side/part-0.csv"}
steps:
  labelled:
    from: bid
    key: {code: auction % 10000}
    lookup: {table: side}
  result:
    from: labelled
    select: [auction, bidder, price, ts, side_label]
sinks:
  - {from: result, file: "${out}/result.csv"}
