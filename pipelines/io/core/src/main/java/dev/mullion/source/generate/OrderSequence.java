package dev.mullion.source.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.format.DeclaredFields;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.job.RunException;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Rejected;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import dev.mullion.source.sequence.StatefulSequence;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The first {@code count} orders. A mark's offset is the index of the next.
 *
 * @param paced whether each order waits until the wall clock says it is due
 * @param declared null in a stream that was saved in format 1
 */
record OrderSequence(
    String name, Orders orders, long count, boolean paced, @Nullable DeclaredFields declared)
    implements StatefulSequence {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** As a line of CSV, so that pieces take about as long as a file's do. */
  private static final int ORDER_BYTES = 64;

  /** Waking less often makes batches of a useful size at high rates. */
  private static final long LEAST_SLEEP_MILLIS = 10;

  @Override
  public Cursor open(Mark from, Mark to) {
    return new OrderCursor(indexOf(from), indexOf(to));
  }

  @Override
  public long size() {
    return count * ORDER_BYTES;
  }

  @Override
  public List<Mark> cuts(long bytes) {
    long step = Math.max(1, bytes / ORDER_BYTES);
    return LongStream.iterate(step, index -> index + step / 2 < count, index -> index + step)
        .mapToObj(OrderSequence::markAt)
        .toList();
  }

  @Override
  public PartOrigins origins() {
    return (part, line) -> name + ":" + line;
  }

  /** Endless orders start at the launch, and each one's time follows from its index. */
  @Override
  public JsonNode state() {
    return JSON.valueToTree(orders);
  }

  @Override
  public Sequence withState(JsonNode state) {
    return new OrderSequence(name, JSON.convertValue(state, Orders.class), count, paced, declared);
  }

  private long indexOf(Mark mark) {
    return mark.equals(Mark.END) ? count : mark.offset();
  }

  private static Mark markAt(long index) {
    return new Mark(0, index, index + 1);
  }

  private final class OrderCursor implements Cursor {
    private final long hash = orders.hash();
    private final long end;
    private long next;

    OrderCursor(long next, long end) {
      this.next = next;
      this.end = end;
    }

    @Override
    public @Nullable Outcome next() {
      if (next >= end) {
        return null;
      }
      try {
        while (!isReady()) {
          Thread.sleep(
              Math.max(LEAST_SLEEP_MILLIS, orders.dueMillis(next) - System.currentTimeMillis()));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new RunException(name + " was interrupted", e);
      }
      Accepted order = orders.order(next++);
      try {
        return declared == null ? order : new Accepted(declared.apply(order.row()), order.time());
      } catch (BadValueException e) {
        return new Refused(
            Rejected.Reason.BAD_VALUE, String.valueOf(e.getMessage()), order.row().toString());
      }
    }

    @Override
    public boolean isReady() {
      return !paced || orders.dueMillis(next) <= System.currentTimeMillis();
    }

    @Override
    public int part() {
      return 0;
    }

    @Override
    public long line() {
      return next;
    }

    @Override
    public long hash() {
      return hash;
    }

    @Override
    public int size() {
      return ORDER_BYTES;
    }

    @Override
    public Mark mark() {
      return markAt(next);
    }

    @Override
    public void close() {}
  }
}
