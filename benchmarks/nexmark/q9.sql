SELECT id, item, reserve, seller, category, bidder, price, ts FROM (
  SELECT a.id, a.item, a.reserve, a.seller, a.category, b.bidder, b.price, b.ts,
    ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.ts) AS place
  FROM auction a JOIN bid b ON a.id = b.auction
  WHERE b.ts BETWEEN a.ts AND a.expires AND b.ts <= a.ts + INTERVAL '10' SECOND)
WHERE place = 1
