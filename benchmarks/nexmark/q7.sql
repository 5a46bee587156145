SELECT b.auction, b.price, b.bidder, b.ts, b.extra
FROM bid b JOIN (
  SELECT MAX(price) AS price, TUMBLE_START(ts, INTERVAL '10' SECOND) AS window_start
  FROM bid GROUP BY TUMBLE(ts, INTERVAL '10' SECOND)) h
ON b.price = h.price AND b.ts >= h.window_start AND b.ts < h.window_start + INTERVAL '10' SECOND
