# Each bidder's bids in ten seconds of the wall clock. No two runs agree, so it has no peer.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    clock: processing
    key: bidder
    window: {type: fixed, size: 10s}
    compute: {bids: count(*)}
sinks:
  - {from: result, file: "${out}/result.csv"}
