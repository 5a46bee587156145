# yaml-language-server: $schema=../job.schema.json
# Pages when a route fails 14.4 times as often as a 99.9% target allows, over both 5 minutes and
# an hour. It needs a receiver, whose address is in PAGER_URL.
params:
  input: samples/access.log
sources:
  requests:
    file: ${input}
    parse: '\[(?P<at>[^]]+)\] "\w+ (?P<route>[^ ?]+)[^"]*" (?P<status>\d+)'
    time: at
    replay: true
    lag: 10s
steps:
  burn:
    from: requests
    key: route
    window: {type: sliding, size: [5m, 1h], every: 1m}
    compute:
      rate: count(*) FILTER (WHERE status >= 500) / nullif(count(*), 0) / 0.001
  pages:
    from: burn
    key: route
    alert: {when: rate_5m > 14.4 AND rate_1h > 14.4, for: 1m}
sinks:
  - from: pages
    http:
      url: ${env:PAGER_URL}
      body:
        action: CASE alert WHEN 'firing' THEN 'trigger' ELSE 'resolve' END
        incident: route || ' since ' || since
        details: {burn_rate: "round(rate_1h, 1)"}
