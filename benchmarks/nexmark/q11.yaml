# The bids in each of a bidder's sessions, which end after ten quiet seconds.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    key: bidder
    window: {type: session, gap: 10s}
    compute: {bids: count(*)}
sinks:
  - {from: result, file: "${out}/result.csv"}
