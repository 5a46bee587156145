package dev.mullion.benchmarks;

import static dev.mullion.benchmarks.payments.Payments.CSV;
import static dev.mullion.benchmarks.payments.Payments.JSON_LINES;
import static dev.mullion.benchmarks.payments.Payments.PARQUET;

import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Goal;
import dev.mullion.benchmarks.harness.Workload;
import dev.mullion.benchmarks.payments.DeliveryContender;
import dev.mullion.benchmarks.payments.DuckDbOnPayments;
import dev.mullion.benchmarks.payments.FlinkSqlOnPayments;
import dev.mullion.benchmarks.payments.MullionOnPayments;
import dev.mullion.benchmarks.payments.PaymentTopic;
import dev.mullion.benchmarks.payments.Payments;
import dev.mullion.benchmarks.payments.PaymentsContender;
import dev.mullion.benchmarks.payments.Query;
import dev.mullion.benchmarks.payments.TopicContender;
import java.util.ArrayList;
import java.util.List;

/** The workloads that time job files on payments, from a topic and from files. */
final class PaymentWorkloads {
  private PaymentWorkloads() {}

  static List<Workload> all() {
    return List.of(
        fromTopics(),
        beside("payments-csv", "CSV, filter and fixed 1m", CSV, Query.FIXED, 3),
        beside("payments-json", "JSON Lines, filter and fixed 1m", JSON_LINES, Query.FIXED, 3),
        beside("payments-parquet", "Parquet, filter and fixed 1m", PARQUET, Query.FIXED, 3),
        beside("payments-exact", "CSV, exact p99 and distinct cards", CSV, Query.EXACT, 3),
        beside("payments-sessions", "CSV, sessions by card", CSV, Query.SESSIONS, 3),
        beside("payments-trailing", "CSV, trailing 10m, 1h and 1d", CSV, Query.TRAILING, 2),
        DeliveryContender.workload());
  }

  /** DuckDB reads the same payments from files, so that a record lost by all others would show. */
  private static Workload fromTopics() {
    return new Workload(
        "payments-kafka",
        "Kafka, filter and fixed 1m on embedded Flink, 5M payments, whole process",
        "rows/s",
        List.of(
            new TopicContender("mullion", PaymentTopic.JSON, true),
            new TopicContender("sql", PaymentTopic.JSON, false),
            new TopicContender("mullion-avro", PaymentTopic.AVRO, true),
            new PaymentsContender("duckdb-files", new DuckDbOnPayments(), CSV, Query.FIXED)),
        List.of(Goal.atLeast(2, "mullion", "sql"), Goal.atLeast(1, "mullion-avro", "mullion")));
  }

  /** DuckDB may be at most {@code timesFaster} times as fast. */
  private static Workload beside(
      String name, String title, Payments input, Query query, double timesFaster) {
    List<Contender> contenders =
        new ArrayList<>(
            List.of(
                new PaymentsContender("mullion", new MullionOnPayments(), input, query),
                new PaymentsContender("duckdb", new DuckDbOnPayments(), input, query)));
    List<Goal> targets = new ArrayList<>(List.of(Goal.atMost(timesFaster, "duckdb", "mullion")));
    if (input == JSON_LINES) {
      contenders.add(new PaymentsContender("sql-batch", new FlinkSqlOnPayments(), input, query));
      targets.add(Goal.atLeast(3, "mullion", "sql-batch"));
    }
    return new Workload(
        name, title + ", 5M payments, whole process", "rows/s", contenders, targets);
  }
}
