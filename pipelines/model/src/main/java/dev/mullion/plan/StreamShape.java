package dev.mullion.plan;

import dev.mullion.plan.WindowGeometry.Global;
import dev.mullion.plan.WindowGeometry.SessionWindows;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a source's or step's rows come. What they hold is their {@link StreamSchema}.
 *
 * @param keyFields the key of the last stateful step
 * @param timing its kind and clock; the delay is the library's to work out
 * @param panes whether a row may come again, changed
 * @param windows the windows that the rows are results of, if they are
 * @param explodedPanes whether one pane became several rows, which a later pane may not all replace
 */
public record StreamShape(
    List<String> keyFields,
    Timing timing,
    Panes panes,
    @Nullable Windows windows,
    boolean explodedPanes) {

  /**
   * The windows behind a stream's rows.
   *
   * @param step the step that made them
   * @param additive the computed fields that count or add up events
   * @param early whether open windows come early, with each pane whole
   * @param timeless whether final rows still bear a global window's stamp, the end of time
   */
  public record Windows(
      String step,
      WindowGeometry geometry,
      List<String> additive,
      boolean early,
      boolean timeless) {
    private Windows restamped() {
      return new Windows(step, geometry, additive, early, false);
    }
  }

  /** Rows that come once each and belong to no window. */
  public static StreamShape of(List<String> keyFields, Timing timing) {
    return new StreamShape(keyFields, timing, Panes.SINGLE, null, false);
  }

  public StreamShape withKeyFields(List<String> newKeyFields) {
    return new StreamShape(newKeyFields, timing, panes, windows, explodedPanes);
  }

  /** Restamped rows owe nothing to the clock and the delay that they came with. */
  public StreamShape onWallClock() {
    return new StreamShape(
        keyFields,
        Timing.of(timing.kind()).onWallClock(),
        panes,
        windows == null ? null : windows.restamped(),
        explodedPanes);
  }

  public StreamShape exploded() {
    return new StreamShape(keyFields, timing, panes, windows, panes != Panes.SINGLE);
  }

  /** The final rows alone, as a stateful step with this key passes them on at their own times. */
  public StreamShape finalRowsBy(List<String> key) {
    return new StreamShape(key, timing, Panes.SINGLE, windows, false);
  }

  /** The key's fields, less those that a later step has dropped. */
  public List<String> keyFieldsIn(StreamSchema schema) {
    return keyFields.stream().filter(schema::surelyHas).toList();
  }

  public boolean isBatch() {
    return timing.kind() == Timing.Kind.BATCH;
  }

  public boolean isLive() {
    return timing.kind() == Timing.Kind.LIVE;
  }

  /** Whether the rows are of sessions, one of which may be withdrawn when its bounds change. */
  public boolean revisesSessions() {
    return windows != null && windows.geometry() instanceof SessionWindows && panes != Panes.SINGLE;
  }

  public boolean isTimeless() {
    return windows != null && windows.timeless();
  }

  /** Whether the rows are the panes of a window that never ends. */
  public boolean isNeverFinal() {
    return isLive() && windows != null && windows.geometry() instanceof Global;
  }
}
