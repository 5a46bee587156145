package dev.mullion.sink.reconcile;

import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A result of which the reader keeps the newest row. */
final class RowDoubt extends Doubt {
  private final boolean panes;

  /** The newest row that the job, as it now is, has made. */
  private @Nullable Event<Result> current;

  RowDoubt(Event<Result> written, @Nullable Event<Result> atCheckpoint, boolean panes) {
    super(written);
    this.current = atCheckpoint;
    this.panes = panes;
  }

  RowDoubt(ByteSource in, boolean panes) {
    super(in);
    this.current = in.readNullable(() -> in.read(CODER));
    this.panes = panes;
  }

  @Override
  void remake(Event<Result> made, Consumer<Event<Result>> out) {
    current = made;
    // A replay goes through the earlier panes again, and mostly ends where the crash was.
    boolean catchingUp =
        open
            && panes
            && Revisions.of(made) < Revisions.of(highest)
            && !Revisions.sayTheSame(made, highest);
    if (!catchingUp) {
      show(made, out);
    }
  }

  @Override
  void settle(Consumer<Event<Result>> out) {
    show(current == null ? Revisions.retractionOf(highest) : current, out);
  }

  @Override
  void repeat(Consumer<Event<Result>> out) {
    if (!open) {
      out.accept(highest);
    }
  }

  @Override
  void writeTo(ByteSink out) {
    super.writeTo(out);
    out.writeNullable(current, row -> out.write(CODER, row));
  }

  /** A row that is the same goes again as it was, since the crash may have come before its send. */
  private void show(Event<Result> row, Consumer<Event<Result>> out) {
    open = false;
    if (Revisions.of(row) <= Revisions.of(highest) && Revisions.sayTheSame(row, highest)) {
      raised = Revisions.of(row) < Revisions.of(highest);
      highest = row.withValue(highest.value());
      out.accept(highest);
    } else {
      out.accept(supersede(row, panes));
    }
  }
}
