SELECT seller, AVG(price) OVER (PARTITION BY seller ORDER BY ts ROWS 9 PRECEDING) AS mean FROM (
  SELECT a.id, a.seller, a.ts, MAX(b.price) AS price
  FROM auction a JOIN bid b ON a.id = b.auction
  WHERE b.ts BETWEEN a.ts AND a.expires AND b.ts <= a.ts + INTERVAL '10' SECOND
  GROUP BY a.id, a.seller, a.ts)
