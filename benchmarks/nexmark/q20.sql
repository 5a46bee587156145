SELECT a.id, b.bidder, b.price, b.channel, b.url, b.ts AS bid_ts, a.item, a.description, a.reserve, a.ts, a.expires, a.seller
FROM bid b JOIN auction a ON b.auction = a.id
WHERE a.category = 10 AND b.ts BETWEEN a.ts - INTERVAL '10' SECOND AND a.ts + INTERVAL '10' SECOND
