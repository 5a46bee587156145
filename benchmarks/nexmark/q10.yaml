# Every bid, into a folder for each day and minute.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    select: [auction, bidder, price, ts, extra]
sinks:
  - from: result
    file: ${out}/result
    format: csv
    partition_by:
      dt: date_format(ts, 'yyyy-MM-dd')
      hm: date_format(ts, 'HHmm')
