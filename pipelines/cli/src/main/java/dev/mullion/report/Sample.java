package dev.mullion.report;

import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** The last few rows of a stream in event order, and how many there were in all. */
final class Sample implements Gatherer {
  static final int MAX_COLUMNS = 16;

  private final int size;
  private final NavigableSet<Event<Row>> last = new TreeSet<>(Event.order());
  private long count;

  Sample(int size) {
    this.size = size;
  }

  @Override
  public synchronized void add(List<Event<Row>> batch) {
    count += batch.size();

    // From the end, since most batches are in order and the rest can then be passed over.
    for (int i = batch.size() - 1; i >= 0; i--) {
      Event<Row> event = batch.get(i);
      if ((last.size() < size || event.time() >= last.first().time())
          && last.add(event)
          && last.size() > size) {
        last.pollFirst();
      }
    }
  }

  synchronized ReportPage.Rows digest(CellText cells) {
    Set<String> names = new LinkedHashSet<>();
    last.forEach(event -> names.addAll(event.value().layout().names()));
    List<String> columns = names.stream().limit(MAX_COLUMNS).toList();
    return new ReportPage.Rows(
        count,
        columns.stream().map(cells::of).toList(),
        last.stream()
            .map(event -> columns.stream().map(name -> cells.of(event.value().get(name))).toList())
            .toList());
  }
}
