package dev.mullion.planner;

import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.EventStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source's or step's output. Rows that may be revised have two modes, final values and panes, and
 * each is added to the pipeline only when something asks for it.
 */
public final class Flow {
  private final Once<EventStream<Row>> finals;
  private final @Nullable Once<EventStream<Result>> panes;

  private Flow(Supplier<EventStream<Row>> finals, @Nullable Supplier<EventStream<Result>> panes) {
    this.finals = new Once<>(finals);
    this.panes = panes == null ? null : new Once<>(panes);
  }

  /** Rows that come once each. */
  static Flow of(EventStream<Row> rows) {
    return new Flow(() -> rows, null);
  }

  static Flow revised(Supplier<EventStream<Row>> finals, Supplier<EventStream<Result>> panes) {
    return new Flow(finals, panes);
  }

  public boolean isRevised() {
    return panes != null;
  }

  /** Each row once, with its final value. */
  public EventStream<Row> finals() {
    return finals.get();
  }

  /** Every pane of a flow that {@linkplain #isRevised is revised}, the dropped ones included. */
  public EventStream<Result> panes() {
    if (panes == null) {
      throw new IllegalStateException("these rows come once, and have no panes");
    }
    return panes.get();
  }

  private static final class Once<T> {
    private final Supplier<T> maker;
    private @Nullable T made;

    Once(Supplier<T> maker) {
      this.maker = maker;
    }

    T get() {
      if (made == null) {
        made = maker.get();
      }
      return made;
    }
  }
}
