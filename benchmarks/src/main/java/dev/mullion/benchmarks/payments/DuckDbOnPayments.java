package dev.mullion.benchmarks.payments;

import dev.mullion.benchmarks.file.DuckDb;
import dev.mullion.benchmarks.file.FileEngine;
import dev.mullion.benchmarks.harness.Trial;
import java.sql.SQLException;

/** DuckDB, told the columns' types, and free to write its rows in any order. */
public final class DuckDbOnPayments implements PaymentsEngine {
  static final String COLUMNS =
      "id: 'VARCHAR', ts: 'TIMESTAMP', card: 'VARCHAR', shop: 'VARCHAR', amount: 'DECIMAL(12,2)',"
          + " currency: 'VARCHAR', status: 'VARCHAR', country: 'VARCHAR', note: 'VARCHAR'";

  @Override
  public void runHere(Payments input, Query query, Trial run) throws SQLException {
    DuckDb.execute(
        "COPY (WITH payments AS (FROM %s) %s) TO %s (HEADER false)"
            .formatted(
                input.duckDbReader(input.glob(run.settings())),
                query.sql,
                DuckDb.literal(FileEngine.output(run).resolve("result.csv"))));
  }
}
