# Bids in a range of prices, with the time of day and a count of letters.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  worked:
    from: bid
    where: 0.908 * price > 1000000 AND 0.908 * price < 50000000
    set:
      euros: 0.908 * price
      period: CASE WHEN hour(ts) BETWEEN 8 AND 18 THEN 'day' WHEN hour(ts) <= 6 OR hour(ts) >= 20 THEN 'night' ELSE 'other' END
      letters: length(extra) - length(replace(extra, 'c', ''))
  result:
    from: worked
    select: [auction, bidder, euros, period, ts, extra, letters]
sinks:
  - {from: result, file: "${out}/result.csv"}
