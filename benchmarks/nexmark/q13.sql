SELECT /*+ BROADCAST(s) */ b.auction, b.bidder, b.price, b.ts, s.label
FROM bid b LEFT JOIN side s ON MOD(b.auction, 10000) = s.code
