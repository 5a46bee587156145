# Each bidder's last bid on each auction.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  latest:
    from: bid
    key: [auction, bidder]
    window: {type: global}
    compute: {price: last(price), channel: last(channel), url: last(url), at: last(ts), extra: last(extra)}
  result:
    from: latest
    select: [auction, bidder, price, channel, url, at, extra]
sinks:
  - {from: result, file: "${out}/result.csv"}
