package dev.mullion.benchmarks.nexmark;

import dev.mullion.benchmarks.file.DuckDb;
import dev.mullion.benchmarks.file.FileContender;
import dev.mullion.benchmarks.file.FileEngine;
import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.MeasuredProcess;
import dev.mullion.benchmarks.harness.Measurement;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.peers.SqlEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/**
 * Measures a whole process that answers a query from files into files: the bare command, or Flink
 * SQL in batch mode, which is its fastest on an input that ends.
 */
public record NexmarkContender(String name, NexmarkQuery question, boolean isMullion)
    implements Contender {
  private static final String HEAP = "2g";
  private static final Map<String, String> TABLES =
      Map.of(
          "person", AuctionSite.PERSON,
          "auction", AuctionSite.AUCTION,
          "bid", AuctionSite.BID,
          "side", AuctionSite.SIDE);

  @Override
  public Measurement measure(Trial run) throws Exception {
    AuctionSite.prepare(run.settings());
    Files.createDirectories(FileEngine.output(run));
    try (MeasuredProcess child = isMullion ? startMullion(run) : run.fork(HEAP)) {
      double seconds = child.awaitSuccess();
      return FileContender.measurement(
          AuctionSite.events(run.settings()),
          seconds,
          child,
          DuckDb.digest(FileEngine.output(run), isMullion, question.columns()));
    }
  }

  private MeasuredProcess startMullion(Trial run) throws IOException {
    return run.mullion(
        HEAP,
        List.of(
            "run",
            question.file(run.settings(), "yaml").toString(),
            "--set",
            "data=" + AuctionSite.folder(run.settings()),
            "--set",
            "out=" + FileEngine.output(run)));
  }

  @Override
  public void runHere(Trial run) throws Exception {
    TableEnvironment tables = SqlEngine.tables(RuntimeExecutionMode.BATCH, run);
    TABLES.forEach(
        (table, columns) ->
            tables.executeSql(
                """
                CREATE TABLE %s (%s)
                WITH ('connector' = 'filesystem', 'path' = %s, 'format' = 'csv', 'csv.allow-comments' = 'true')
                """
                    .formatted(
                        table,
                        columns,
                        DuckDb.literal(AuctionSite.folder(run.settings()).resolve(table)))));
    TableDescriptor.Builder output =
        TableDescriptor.forConnector("filesystem")
            .option("path", FileEngine.output(run).toString())
            .format("csv");
    if (question == NexmarkQuery.Q10) {
      output.partitionedBy("dt", "hm");
    }
    tables
        .sqlQuery(Files.readString(question.file(run.settings(), "sql")))
        .executeInsert(output.build())
        .await();
  }
}
