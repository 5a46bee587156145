env: {PAGER_URL: "http://localhost/page"}
tests:
  it fires after a minute, and resolves once the last five minutes are clean:
    - send:
        - '192.0.2.7 - - [12/Mar/2025:09:00:05 +0000] "GET /cart HTTP/1.1" 200 512'
        - '192.0.2.7 - - [12/Mar/2025:09:00:10 +0000] "GET /cart?id=1 HTTP/1.1" 503 0'
    - watermark: 2025-03-12 09:01:00
    - watermark: 2025-03-12 09:02:00
      expect:
        pages: [{route: /cart, alert: firing, rate_5m: 500, rate_1h: 500}]
    - watermark: 2025-03-12 09:05:00
    - watermark: 2025-03-12 09:06:00
      expect:
        pages: [{route: /cart, alert: resolved, rate_5m: null, rate_1h: 500}]
