SELECT auction, window_start, window_start + INTERVAL '1' DAY AS window_end,
  COUNT(*) AS bids,
  COUNT(*) FILTER (WHERE price < 10000) AS low_bids,
  COUNT(*) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_bids,
  COUNT(*) FILTER (WHERE price >= 1000000) AS high_bids,
  MIN(price) AS lowest,
  MAX(price) AS highest,
  AVG(price) AS mean,
  SUM(price) AS total
FROM (SELECT *, CAST(FLOOR(ts TO DAY) AS TIMESTAMP(3)) AS window_start FROM bid)
GROUP BY auction, window_start
