package dev.mullion.sink.reconcile;

import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;

/**
 * How one sink's results are reconciled.
 *
 * @param name tells this sink's state and journal from any other's
 * @param gathers whether all rows must go to one worker, since a second try may make a row in
 *     another shard, and its first shard would then retract it
 * @param rowKey the sink's {@link dev.mullion.sink.Sink#rowKey}
 * @param keyHasWindow whether only results of one window can have the same {@code rowKey}
 * @param countWindows whether a window may stay open however far the watermark is past its pane
 * @param readsAllAgain whether a run that starts anew reads every event that an earlier one did
 */
public record Reconciliation(
    String name,
    boolean gathers,
    Feed feed,
    List<String> rowKey,
    boolean keyHasWindow,
    Timing timing,
    boolean countWindows,
    boolean readsAllAgain)
    implements Serializable {
  /** Bounds the state, since a filter may keep the pane that ends such a window from the sink. */
  private static final long OPEN_COUNT_WINDOW_MILLIS = Duration.ofDays(1).toMillis();

  /** Marks the place at which a runner that has checkpoints puts a {@link Reconciler}. */
  public EventStream<Result> applyTo(EventStream<Result> results) {
    return EventStream.of(
        results.batches().apply(name + ".reconcile", ParDo.of(new ReconcileFn(this))),
        ResultCoder.of(),
        results.timing());
  }

  /** The time on the steps' clock after which no more rows come with the id of {@code result}. */
  long finalAfter(Event<Result> result) {
    boolean open = countWindows && hasPanes() && Revisions.isEarly(result);
    return result.time() + timing.delayMillis() + (open ? OPEN_COUNT_WINDOW_MILLIS : 0);
  }

  boolean hasPanes() {
    return feed.panes() != Feed.Panes.SINGLE;
  }

  boolean onWallClock() {
    return timing.clock() == Timing.Clock.WALL;
  }

  /**
   * Runs only where there are no checkpoints, and so nothing to correct. Savepoints hold this
   * class's name, as part of its transform's.
   */
  public static final class ReconcileFn extends DoFn<List<Event<Result>>, List<Event<Result>>> {
    private final Reconciliation reconciliation;

    ReconcileFn(Reconciliation reconciliation) {
      this.reconciliation = reconciliation;
    }

    public Reconciliation reconciliation() {
      return reconciliation;
    }

    @ProcessElement
    public void passOn(
        @Element List<Event<Result>> batch, OutputReceiver<List<Event<Result>>> out) {
      out.output(batch);
    }
  }
}
