package dev.mullion.source.file;

import dev.mullion.time.DayOrder;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether one file's dates have the day or the month first, for one reader. The file's first date
 * that can mean only one thing settles it. A file without such dates pays nothing.
 */
final class FileDayOrder implements DayOrder.Settler {
  /** What has been found of each file, so that its many pieces need not each search it. */
  static final class ByFile implements Serializable {
    private static final long serialVersionUID = 1;

    private final transient Map<Integer, Optional<DayOrder>> byPart = new ConcurrentHashMap<>();

    /** An order that is searched for, from the file's start, when a date first needs it. */
    FileDayOrder of(int part, Supplier<Optional<DayOrder>> search) {
      return new FileDayOrder(() -> byPart.computeIfAbsent(part, absent -> search.get()));
    }

    private Object readResolve() {
      return new ByFile();
    }
  }

  private final @Nullable Supplier<Optional<DayOrder>> search;
  private @Nullable DayOrder order;
  private boolean used;

  private FileDayOrder(@Nullable Supplier<Optional<DayOrder>> search) {
    this.search = search;
  }

  /** An order that is learnt while reading, and so is of no help to the dates before. */
  static FileDayOrder learning() {
    return new FileDayOrder(null);
  }

  @Override
  public @Nullable DayOrder settle(@Nullable DayOrder shown) {
    if (order == null) {
      order = search == null ? shown : search.get().orElse(null);
    }
    used = true;
    return order;
  }

  Optional<DayOrder> settled() {
    return Optional.ofNullable(order);
  }

  /** The order, if a date has asked for it since the last call. */
  @Nullable DayOrder takeIfUsed() {
    boolean was = used;
    used = false;
    return was ? order : null;
  }
}
