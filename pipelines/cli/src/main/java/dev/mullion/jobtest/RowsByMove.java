package dev.mullion.jobtest;

import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows that each watched stream gave during each move of a test. */
final class RowsByMove {
  private record Slot(int move, String stream) {}

  private final Map<Slot, List<Row>> rows = new HashMap<>();
  private int move;

  synchronized void begin(int index) {
    move = Math.max(move, index);
  }

  synchronized void addRows(String stream, List<Event<Row>> batch) {
    batch.forEach(event -> add(stream, event.value()));
  }

  /** Takes every pane that stdout would show. */
  synchronized void addPanes(String stream, List<Event<Result>> batch) {
    for (Event<Result> pane : batch) {
      if (pane.value().change() != Result.Change.DROP) {
        add(stream, pane.value().row());
      }
    }
  }

  synchronized List<Row> of(int index, String stream) {
    return List.copyOf(rows.getOrDefault(new Slot(index, stream), List.of()));
  }

  private void add(String stream, Row row) {
    rows.computeIfAbsent(new Slot(move, stream), slot -> new ArrayList<>()).add(row);
  }
}
