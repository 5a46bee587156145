SELECT window_start, auction, bids FROM (
  SELECT *, RANK() OVER (PARTITION BY window_start ORDER BY bids DESC) AS place FROM (
    SELECT HOP_START(ts, INTERVAL '2' SECOND, INTERVAL '10' SECOND) AS window_start, auction, COUNT(*) AS bids
    FROM bid GROUP BY auction, HOP(ts, INTERVAL '2' SECOND, INTERVAL '10' SECOND)))
WHERE place = 1
