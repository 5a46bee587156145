# yaml-language-server: $schema=../job.schema.json
# Converts each payment at the last exchange rate that was published before it.
sources:
  payments: {file: samples/foreign-payments.csv, time: ts}
  rates: {file: samples/rates.csv, time: ts}
steps:
  priced:
    from: payments
    key: currency
    join: {with: rates, type: asof, between: [-1d, 0s]}
  converted:
    from: priced
    select: [id, amount, currency, amount * rates_euros AS euros]
