package dev.mullion.cluster.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A folder with a copy of the input and of each sink, which outlives the servers. */
public record Evidence(Path folder) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Each line has a record's partition, offset and value, with a space between them. */
  public Path inputFile() {
    return folder.resolve("input.txt");
  }

  /** Each line is a row. Those of a topic's key are in the topic's order. */
  public Path fileOf(Outlet outlet) {
    return folder.resolve(outlet.name() + ".jsonl");
  }

  Input input() throws IOException {
    Input input = new Input();
    for (String line : Files.readAllLines(inputFile())) {
      String[] parts = line.split(" ", 3);
      input.add(Integer.parseInt(parts[0]), Long.parseLong(parts[1]), parts[2]);
    }
    return input;
  }

  List<JsonNode> rows(Outlet outlet) throws IOException {
    List<JsonNode> rows = new ArrayList<>();
    for (String line : Files.readAllLines(fileOf(outlet))) {
      rows.add(JSON.readTree(line));
    }
    return rows;
  }
}
