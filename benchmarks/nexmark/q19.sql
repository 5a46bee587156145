SELECT auction, bidder, price, channel, ts, place FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC, ts) AS place FROM bid)
WHERE place <= 10
