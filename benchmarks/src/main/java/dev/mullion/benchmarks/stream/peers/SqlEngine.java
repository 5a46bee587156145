package dev.mullion.benchmarks.stream.peers;

import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.Engine;
import dev.mullion.benchmarks.stream.Question;
import dev.mullion.benchmarks.stream.Summation;
import java.time.Duration;
import java.time.ZoneOffset;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Flink SQL, with two-phase aggregation over sliced windows. Rows enter and leave in its internal
 * format, so it converts nothing.
 */
public final class SqlEngine implements Engine {
  /** An environment for a job that is all SQL. */
  public static TableEnvironment tables(RuntimeExecutionMode mode, Trial run) {
    Configuration configuration = Backend.HEAP.configuration(run);
    configuration.set(ExecutionOptions.RUNTIME_MODE, mode);
    TableEnvironment tables = TableEnvironment.create(configuration);
    tune(tables.getConfig());
    return tables;
  }

  /** Applies the settings that every Flink SQL peer runs with. */
  private static void tune(TableConfig config) {
    config.setLocalTimeZone(ZoneOffset.UTC);
    config.set("table.optimizer.agg-phase-strategy", "TWO_PHASE");
  }

  /** The call that assigns the table {@code events} to windows by its column {@code ts}. */
  private static String windowFunction(Summation.Sliding sliding) {
    return sliding.overlap() == 1
        ? "TUMBLE(TABLE events, DESCRIPTOR(ts), %s)".formatted(interval(sliding.size()))
        : "HOP(TABLE events, DESCRIPTOR(ts), %s, %s)"
            .formatted(interval(sliding.every()), interval(sliding.size()));
  }

  private static String interval(Duration duration) {
    return "INTERVAL '%d %d:%d' DAY TO MINUTE"
        .formatted(duration.toDays(), duration.toHoursPart(), duration.toMinutesPart());
  }

  @Override
  public String title() {
    return "Flink SQL";
  }

  @Override
  public void run(Question question, Backend backend, Trial run) throws Exception {
    Configuration configuration = backend.configuration(run);
    // On RocksDB its windows reuse their key objects, so heap timers would fire for the wrong keys.
    configuration.setString(Backend.ROCKSDB_TIMERS, "ROCKSDB");
    StreamExecutionEnvironment env = DataStreamEngine.environment(configuration);
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tune(tables.getConfig());

    LogicalType[] columns = {new BigIntType(false), new BigIntType(false)};
    tables.createTemporaryView(
        "events",
        FlinkEvents.<RowData>read(
            env,
            question.events(),
            InternalTypeInfo.of(RowType.of(columns, new String[] {"k", "v"})),
            (key, value, time) -> GenericRowData.of(key, value)),
        Schema.newBuilder()
            .columnByMetadata("ts", DataTypes.TIMESTAMP(3), "rowtime")
            .watermark("ts", "SOURCE_WATERMARK()")
            .build());

    Table results = tables.sqlQuery(query(question.operation()));
    tables
        .<RowData>toDataStream(
            results, results.getResolvedSchema().toPhysicalRowDataType().toInternal())
        .sinkTo(
            new LedgerSink<>(
                question,
                (row, to) ->
                    to.enter(
                        row.getLong(0), row.getTimestamp(1, 3).getMillisecond(), row.getLong(2))));
    env.execute();
  }

  @Override
  public boolean isTooSlowToDrain(Question question) {
    return question.operation() instanceof Summation.Trailing;
  }

  private static String query(Summation operation) {
    if (operation instanceof Summation.Sliding sliding) {
      return """
      SELECT k, window_time, SUM(v) FROM TABLE(%s)
      GROUP BY k, window_start, window_end, window_time
      """
          .formatted(windowFunction(sliding));
    }
    if (operation instanceof Summation.Trailing trailing && trailing.ranges().size() == 1) {
      return """
      SELECT k, ts, SUM(v) OVER (
        PARTITION BY k ORDER BY ts RANGE BETWEEN %s PRECEDING AND CURRENT ROW)
      FROM events
      """
          .formatted(interval(trailing.longest()));
    }
    throw new IllegalArgumentException("there is no Flink SQL peer for " + operation);
  }
}
