SELECT p.id, p.name, p.window_start
FROM (SELECT id, name, TUMBLE_START(ts, INTERVAL '10' SECOND) AS window_start
      FROM person GROUP BY id, name, TUMBLE(ts, INTERVAL '10' SECOND)) p
JOIN (SELECT seller, TUMBLE_START(ts, INTERVAL '10' SECOND) AS window_start
      FROM auction GROUP BY seller, TUMBLE(ts, INTERVAL '10' SECOND)) a
ON p.id = a.seller AND p.window_start = a.window_start
