SELECT category, AVG(price) AS mean FROM (
  SELECT a.id, a.category, MAX(b.price) AS price
  FROM auction a JOIN bid b ON a.id = b.auction
  WHERE b.ts BETWEEN a.ts AND a.expires AND b.ts <= a.ts + INTERVAL '10' SECOND
  GROUP BY a.id, a.category)
GROUP BY category
