package dev.mullion.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** {@code --summary}: writes how the run ended, and its counts, as JSON. */
public final class SummaryFile implements RunObserver {
  private final Path file;

  public SummaryFile(Path file) {
    this.file = file;
  }

  @Override
  public List<Path> outputs() {
    return List.of(file);
  }

  @Override
  public void ended(Ending ending, Summary summary, Duration elapsed) throws IOException {
    ObjectNode json = new ObjectMapper().createObjectNode();
    json.put("status", ending.name().toLowerCase(Locale.ROOT));
    json.put("seconds", elapsed.toMillis() / 1000.0);

    ObjectNode sources = json.putObject("sources");
    for (Summary.SourceCounts source : summary.sources()) {
      sources
          .putObject(source.name())
          .put("read", source.read())
          .put("used", source.events())
          .put("filtered", source.filtered())
          .put("rejected", source.rejected());
    }
    ObjectNode steps = json.putObject("steps");
    for (Summary.StepCounts step : summary.steps()) {
      steps
          .putObject(step.name())
          .put("read", step.read())
          .put("used", step.used())
          .put("filtered", step.filtered())
          .put("late", step.late())
          .put("rejected", step.rejected())
          .put("results", step.results())
          .put("panes", step.panes())
          .put("rejected_results", step.rejectedResults())
          .put("filtered_results", step.filteredResults())
          .put("unmatched", step.unmatched());
    }
    ArrayNode sinks = json.putArray("sinks");
    for (Summary.SinkCounts sink : summary.sinks()) {
      sinks
          .addObject()
          .put("from", sink.from())
          .put("to", sink.to())
          .put("written", sink.written())
          .put("rejected", sink.rejected())
          .put("skipped", sink.skipped());
    }
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.writeString(file, json.toPrettyString() + "\n");
  }
}
