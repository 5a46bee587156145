package dev.mullion.benchmarks.payments;

import dev.mullion.benchmarks.file.DuckDb;
import dev.mullion.benchmarks.file.FileEngine;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.peers.SqlEngine;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;

/** Flink SQL on JSON, in files or in a topic. It declares only the fields that it needs. */
public final class FlinkSqlOnPayments implements PaymentsEngine {
  @Override
  public void runHere(Payments input, Query query, Trial run) throws Exception {
    if (input != Payments.JSON_LINES || query != Query.FIXED) {
      throw new IllegalArgumentException(
          "only the fixed windows on JSON Lines are written in Flink SQL");
    }
    TableEnvironment tables = tables(RuntimeExecutionMode.BATCH, run);
    tables.executeSql(
        """
        CREATE TABLE payments (
          ts TIMESTAMP_LTZ(3), shop STRING, amount DECIMAL(12, 2), status STRING,
          utc AS CAST(ts AS TIMESTAMP(3)))
        WITH ('connector' = 'filesystem', 'path' = %s, 'format' = 'json',
              'json.timestamp-format.standard' = 'ISO-8601')
        """
            .formatted(DuckDb.literal(input.folder(run.settings()))));
    tables
        .executeSql(
            """
            INSERT INTO totals
            SELECT shop, TUMBLE_START(utc, INTERVAL '1' MINUTE), TUMBLE_END(utc, INTERVAL '1' MINUTE),
                   COUNT(*), SUM(amount)
            FROM payments WHERE status = 'approved' GROUP BY shop, TUMBLE(utc, INTERVAL '1' MINUTE)
            """)
        .await();
  }

  /** As a stream, with a watermark for each partition and two-phase aggregation of slices. */
  static void runOnTopic(String brokers, String topic, Trial run) throws Exception {
    TableEnvironment tables = tables(RuntimeExecutionMode.STREAMING, run);
    tables.executeSql(
        """
        CREATE TABLE payments (
          ts TIMESTAMP_LTZ(3), shop STRING, amount DECIMAL(12, 2), status STRING,
          WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
        WITH ('connector' = 'kafka', 'properties.bootstrap.servers' = '%s', 'topic' = '%s',
          'properties.max.poll.records' = '4096', 'properties.receive.buffer.bytes' = '1048576',
          'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset',
          'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601')
        """
            .formatted(brokers, topic));
    tables
        .executeSql(
            """
            INSERT INTO totals
            SELECT shop, window_start, window_end, COUNT(*), SUM(amount)
            FROM TABLE(TUMBLE(TABLE payments, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
            WHERE status = 'approved' GROUP BY shop, window_start, window_end
            """)
        .await();
  }

  private static TableEnvironment tables(RuntimeExecutionMode mode, Trial run) {
    TableEnvironment tables = SqlEngine.tables(mode, run);
    tables.executeSql(
        """
        CREATE TABLE totals (
          shop STRING, window_start TIMESTAMP(3), window_end TIMESTAMP(3), n BIGINT, total DECIMAL(38, 2))
        WITH ('connector' = 'filesystem', 'path' = %s, 'format' = 'csv')
        """
            .formatted(DuckDb.literal(FileEngine.output(run))));
    return tables;
  }
}
