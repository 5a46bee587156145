SELECT * FROM (
  SELECT auction, bidder, price, channel,
    CASE LOWER(channel) WHEN 'search' THEN '0' WHEN 'social' THEN '1' WHEN 'email' THEN '2' WHEN 'app' THEN '3'
    ELSE REGEXP_EXTRACT(url, '[?&]channel_id=([^&]*)', 1) END AS channel_id
  FROM bid)
WHERE channel_id <> ''
