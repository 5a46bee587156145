-- Flink has no session windows in batch mode.
SELECT bidder, MIN(ts) AS window_start, MAX(ts) + INTERVAL '10' SECOND AS window_end, COUNT(*) AS bids FROM (
  SELECT bidder, ts, SUM(CASE WHEN ts < previous + INTERVAL '10' SECOND THEN 0 ELSE 1 END)
    OVER (PARTITION BY bidder ORDER BY ts ROWS UNBOUNDED PRECEDING) AS visit
  FROM (SELECT bidder, ts, LAG(ts) OVER (PARTITION BY bidder ORDER BY ts) AS previous FROM bid))
GROUP BY bidder, visit
