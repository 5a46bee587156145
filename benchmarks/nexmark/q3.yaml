# Who sells in category 10 from three states. The seller must have joined within a minute of the listing.
params: {data: data, out: out}
sources:
  auction: {file: "${data}/auction/*.csv", time: ts}
  person: {file: "${data}/person/*.csv", time: ts}
steps:
  local:
    from: person
    where: state IN ('OR', 'ID', 'CA')
  pairs:
    from: auction
    where: category = 10
    key: seller
    join: {with: local, key: id, between: [-1m, 1m]}
  result:
    from: pairs
    select: [local_name, local_city, local_state, id]
sinks:
  - {from: result, file: "${out}/result.csv"}
