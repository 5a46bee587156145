package dev.mullion.report;

import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.List;

/** Keeps a bounded digest of a stream. Workers add to it while the page is written from it. */
interface Gatherer {
  void add(List<Event<Row>> batch);
}
