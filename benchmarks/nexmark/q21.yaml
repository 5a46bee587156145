# Every bid whose channel has a number, either by its name or in the link.
params: {data: data, out: out}
sources:
  bid: {file: "${data}/bid/*.csv", time: ts}
steps:
  numbered:
    from: bid
    set:
      channel_id: >-
        CASE lower(channel) WHEN 'search' THEN '0' WHEN 'social' THEN '1' WHEN 'email' THEN '2' WHEN 'app' THEN '3'
        ELSE regexp_extract(url, '[?&]channel_id=([^&]*)', 1) END
  result:
    from: numbered
    where: channel_id <> ''
    select: [auction, bidder, price, channel, channel_id]
sinks:
  - {from: result, file: "${out}/result.csv"}
