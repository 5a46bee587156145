# yaml-language-server: $schema=../job.schema.json
# Finds three or more failed logins in a row that end in a success.
sources:
  logins: {file: samples/logins.csv, time: ts, replay: true, lag: 5s, max_jump: never}
steps:
  guessed:
    from: logins
    key: account
    match:
      pattern: failed{3,} passed
      define: {failed: outcome = 'fail', passed: outcome = 'ok'}
      within: 10m
    compute:
      failures: count(*) FILTER (WHERE failed)
      address: last(address)
