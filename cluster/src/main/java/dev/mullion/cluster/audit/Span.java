package dev.mullion.cluster.audit;

import java.util.ArrayList;
import java.util.List;

/** A window's bounds, in epoch milliseconds. */
record Span(long start, long end) {
  /** The sliding windows that hold {@code time}, or the fixed one if {@code every} is the size. */
  static List<Span> sliding(long time, long size, long every) {
    List<Span> spans = new ArrayList<>();
    for (long end = time - time % every + every; end - size <= time; end += every) {
      spans.add(new Span(end - size, end));
    }
    return spans;
  }

  static List<Span> cumulating(long time, long size, long every) {
    List<Span> spans = new ArrayList<>();
    long start = time - time % size;
    for (long end = time - time % every + every; end <= start + size; end += every) {
      spans.add(new Span(start, end));
    }
    return spans;
  }
}
