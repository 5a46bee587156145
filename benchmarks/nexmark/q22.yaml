# Every bid, with the first three folders of its link.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  result:
    from: bid
    select:
      - auction
      - bidder
      - price
      - channel
      - split_part(url, '/', 4) AS first
      - split_part(url, '/', 5) AS second
      - split_part(url, '/', 6) AS third
sinks:
  - {from: result, file: "${out}/result.csv"}
