package dev.mullion.flow;

import dev.mullion.sink.Feed.Panes;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a source's or step's rows before the run.
 *
 * @param keyFields the key of the last stateful step
 * @param timing its kind and clock; the delay is the library's to work out
 * @param panes whether a row may come again, changed
 * @param windows the windows that the rows are results of, if they are
 * @param explodedPanes whether one pane became several rows, which a later pane may not all replace
 */
public record Shape(
    Fields fields,
    List<String> keyFields,
    Timing timing,
    Panes panes,
    @Nullable Windows windows,
    boolean explodedPanes) {

  /**
   * The windows behind a stream's rows.
   *
   * @param step the step that made them
   * @param overlapping whether an event is in several
   * @param additive the computed fields that count or add up events
   */
  public record Windows(
      String step, boolean sessions, boolean overlapping, List<String> additive) {}

  /** Rows that come once each and belong to no window. */
  public static Shape of(Fields fields, List<String> keyFields, Timing timing) {
    return new Shape(fields, keyFields, timing, Panes.SINGLE, null, false);
  }

  public Shape withFields(Fields newFields) {
    return new Shape(newFields, keyFields, timing, panes, windows, explodedPanes);
  }

  public Shape withTiming(Timing newTiming) {
    return new Shape(fields, keyFields, newTiming, panes, windows, explodedPanes);
  }

  public Shape exploded() {
    return new Shape(fields, keyFields, timing, panes, windows, panes != Panes.SINGLE);
  }

  /**
   * This shape, for rows that keep the times, and so the windows, of {@code input}'s final rows.
   */
  public Shape alongside(Shape input) {
    return new Shape(fields, keyFields, timing, panes, input.windows, explodedPanes);
  }

  /** The key's fields, less those that a later step has dropped. */
  public List<String> keptKeyFields() {
    return keyFields.stream().filter(fields::surelyHas).toList();
  }

  public boolean isBatch() {
    return timing.kind() == Timing.Kind.BATCH;
  }
}
