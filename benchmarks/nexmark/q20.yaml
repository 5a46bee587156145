# The bids in category 10, with their auctions. A bid must be within ten seconds of the listing.
params: {data: data, out: out}
sources:
  auction: {file: "${data}/auction/*.csv", time: ts}
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  pairs:
    from: auction
    where: category = 10
    key: id
    join: {with: bid, key: auction, between: [-10s, 10s]}
  result:
    from: pairs
    select: [id, bid_bidder, bid_price, bid_channel, bid_url, bid_ts, item, description, reserve, ts, expires, seller]
sinks:
  - {from: result, file: "${out}/result.csv"}
