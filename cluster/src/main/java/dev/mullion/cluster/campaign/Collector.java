package dev.mullion.cluster.campaign;

import dev.mullion.cluster.audit.Evidence;
import dev.mullion.cluster.audit.Input;
import dev.mullion.cluster.audit.Outlet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Copies the input and the sinks into the evidence, as their readers would see them. */
record Collector(Rig rig, JobFile job, Evidence evidence) {
  private static final String NO_SUCH_TABLE = "42P01";

  /** Returns how many rows the sinks have. */
  long collect() throws IOException, SQLException {
    Files.write(
        evidence.inputFile(),
        topic(Input.TOPIC, each -> each.partition() + " " + each.offset() + " " + each.value()));
    long count = 0;
    for (Outlet outlet : job.outlets()) {
      List<String> rows =
          switch (outlet.medium()) {
            case TOPIC, TOPIC_ONCE -> topic(outlet.name(), ConsumerRecord::value);
            case TABLE -> table(outlet.name());
            case FILES, FILES_ONCE -> files(outlet);
            case HTTP -> Files.readAllLines(evidence.fileOf(outlet));
          };
      // The receiver keeps its own files.
      if (outlet.medium() != Outlet.Medium.HTTP) {
        Files.write(evidence.fileOf(outlet), rows);
      }
      count += rows.size();
    }
    return count;
  }

  private List<String> topic(String name, Function<ConsumerRecord<String, String>, String> line) {
    List<String> lines = new ArrayList<>();
    Map<String, String> settings =
        Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", "10");
    try (Consumer<String, String> consumer = rig.broker().consumer(name, settings)) {
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      while (ends.entrySet().stream().anyMatch(e -> consumer.position(e.getKey()) < e.getValue())) {
        consumer.poll(Duration.ofMillis(20)).forEach(record -> lines.add(line.apply(record)));
      }
    }
    return lines;
  }

  private List<String> table(String name) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = rig.database().connect();
        Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery("SELECT to_jsonb(t) FROM " + name + " t")) {
      while (found.next()) {
        rows.add(found.getString(1));
      }
    } catch (SQLException e) {
      if (!NO_SUCH_TABLE.equals(e.getSQLState())) {
        throw e;
      }
    }
    return rows;
  }

  private List<String> files(Outlet outlet) throws IOException {
    List<String> rows = new ArrayList<>();
    try (Stream<Path> all = Files.list(Files.createDirectories(job.folderOf(outlet)))) {
      for (Path file : all.filter(Collector::isPart).sorted().toList()) {
        String text = Files.readString(file);
        // A growing file may end with part of a line, which is written again elsewhere.
        int end =
            outlet.medium() == Outlet.Medium.FILES ? text.lastIndexOf('\n') + 1 : text.length();
        text.substring(0, end).lines().forEach(rows::add);
      }
    }
    return rows;
  }

  /** Readers of a folder pass over the names that start with a dot or an underscore. */
  private static boolean isPart(Path file) {
    return !file.getFileName().toString().matches("[._].*");
  }
}
