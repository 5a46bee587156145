# People who joined and listed something in the same ten seconds.
params: {data: data, out: out}
sources:
  person: {file: "${data}/person/*.csv", time: ts}
  auction: {file: "${data}/auction/*.csv", time: ts}
steps:
  joined:
    from: person
    key: [id, name]
    window: {type: fixed, size: 10s}
    compute: {n: count(*)}
  listed:
    from: auction
    key: seller
    window: {type: fixed, size: 10s}
    compute: {n: count(*)}
  pairs:
    from: joined
    key: id
    join: {with: listed, key: seller, between: [0s, 0s]}
  result:
    from: pairs
    select: [id, name, window_start]
sinks:
  - {from: result, file: "${out}/result.csv"}
