SELECT b.auction, b.price, b.bidder, b.ts, b.extra
FROM bid b JOIN (
  SELECT MAX(price) AS price, window_start, window_end
  FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end) h
ON b.price = h.price AND b.ts >= h.window_start AND b.ts < h.window_end
