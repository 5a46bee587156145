# Each day's bids, bidders and auctions, in all and in three bands of price.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    window: {type: fixed, size: 1d}
    compute:
      bids: count(*)
      low_bids: count(*) FILTER (WHERE price < 10000)
      middle_bids: count(*) FILTER (WHERE price >= 10000 AND price < 1000000)
      high_bids: count(*) FILTER (WHERE price >= 1000000)
      bidders: count(distinct bidder)
      low_bidders: count(distinct bidder) FILTER (WHERE price < 10000)
      middle_bidders: count(distinct bidder) FILTER (WHERE price >= 10000 AND price < 1000000)
      high_bidders: count(distinct bidder) FILTER (WHERE price >= 1000000)
      auctions: count(distinct auction)
      low_auctions: count(distinct auction) FILTER (WHERE price < 10000)
      middle_auctions: count(distinct auction) FILTER (WHERE price >= 10000 AND price < 1000000)
      high_auctions: count(distinct auction) FILTER (WHERE price >= 1000000)
sinks:
  - {from: result, file: "${out}/result.csv"}
