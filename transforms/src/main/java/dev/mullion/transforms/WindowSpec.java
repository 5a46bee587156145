package dev.mullion.transforms;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.auto.value.AutoValue;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.engine.Times;
import dev.mullion.transforms.store.Aggregator;
import dev.mullion.transforms.window.Eviction;
import dev.mullion.transforms.window.Grid;
import dev.mullion.transforms.window.Grids;
import dev.mullion.transforms.window.Length;
import dev.mullion.transforms.window.Shape;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.jspecify.annotations.Nullable;

/** A window's settings, null where unset: which go together, and the operation that they make. */
@AutoValue
@Internal
public abstract class WindowSpec {
  public abstract Shape shape();

  abstract @Nullable Length size();

  abstract @Nullable Length every();

  abstract @Nullable Long offset();

  abstract ZoneId zone();

  abstract @Nullable Long fill();

  public abstract @Nullable Long gap();

  abstract @Nullable Long maxLength();

  abstract @Nullable Long eventCount();

  abstract @Nullable Long everyEvents();

  abstract @Nullable Long timeout();

  abstract @Nullable Long lateness();

  abstract @Nullable Long earlyMillis();

  abstract @Nullable Long earlyEvents();

  abstract boolean discarding();

  public abstract @Nullable Eviction eviction();

  public abstract Builder toBuilder();

  public static Builder of(Shape shape) {
    return new AutoValue_WindowSpec.Builder().shape(shape).zone(ZoneOffset.UTC).discarding(false);
  }

  /** Sets a {@link WindowSpec}'s settings. */
  @AutoValue.Builder
  public abstract static class Builder {
    abstract Builder shape(Shape shape);

    public abstract Builder size(Length size);

    public abstract Builder every(Length every);

    public abstract Builder offset(Long offset);

    public abstract Builder zone(ZoneId zone);

    public abstract Builder fill(Long fill);

    public abstract Builder gap(Long gap);

    public abstract Builder maxLength(Long maxLength);

    public abstract Builder eventCount(Long eventCount);

    public abstract Builder everyEvents(Long everyEvents);

    public abstract Builder timeout(Long timeout);

    public abstract Builder lateness(Long lateness);

    public abstract Builder earlyMillis(Long earlyMillis);

    public abstract Builder earlyEvents(Long earlyEvents);

    public abstract Builder discarding(boolean discarding);

    public abstract Builder eviction(Eviction eviction);

    public abstract WindowSpec build();
  }

  /** Refuses settings that cannot work together. */
  public void validate() {
    Shape shape = shape();
    boolean stepped = shape == Shape.SLIDING || shape == Shape.CUMULATING;
    only(every(), stepped, "every, as a length of time,", "sliding and cumulating");
    only(everyEvents(), shape == Shape.COUNT, "every, as a number of events,", "count");
    only(offset(), shape.isAligned(), "offset", "fixed, sliding and cumulating");
    only(fill(), shape == Shape.FIXED || shape == Shape.SLIDING, "fill", "fixed and sliding");
    only(maxLength(), shape == Shape.SESSION, "max", "session");
    only(timeout(), shape == Shape.COUNT, "timeout", "count");
    require(
        !stepped || every() != null,
        "a " + shape + " window needs every, the step between results");
    require(
        panes().lateness() == 0 || shape != Shape.COUNT,
        "a count window cannot take allowed lateness, since a late event would shift every window after it; wait for stragglers with the source's lag");
    require(
        panes().lateness() == 0 || shape != Shape.GLOBAL,
        "a global window needs no allowed lateness: it takes every event until the input ends");
    require(
        !discarding() || eviction() == null,
        "discarding panes cannot go with evict, since a later event can evict one that a pane has already counted; use accumulating panes");
    if (shape == Shape.COUNT) {
      CountWindows.validate(requireNonNull(eventCount()), step());
    } else if (shape.isAligned()) {
      grid();
    }
    Long fill = fill();
    if (fill != null) {
      Grids.requireFill(
          fill, stepped ? "every" : "size", requireNonNull(stepped ? every() : size()));
    }
  }

  private void only(@Nullable Object value, boolean applies, String setting, String shapes) {
    require(
        value == null || applies,
        "%s is for %s windows, and this one is %s; leave it out"
            .formatted(setting, shapes, shape()));
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  /** Whether a window may have more than one pane. */
  public boolean revises() {
    return panes().revises();
  }

  /** The operation for these settings; {@code gapOf} is asked only by session windows. */
  public <K, V, A, O> Operation<K, V, WindowResult<O>> operation(
      Aggregator<V, A, O> aggregator,
      Coder<WindowResult<O>> resultCoder,
      Sessions.Gap<V> gapOf,
      boolean needsOrder,
      boolean isBatch) {
    Panes panes = isBatch ? Panes.ON_TIME_ONLY : panes();
    return switch (shape()) {
      case SESSION ->
          new Sessions<>(
              describe(), gapOf, maxLength(), panes, aggregator, resultCoder, needsOrder);
      case COUNT ->
          new CountWindows<>(
              describe(), requireNonNull(eventCount()), step(), timeout(), panes, aggregator);
      default ->
          new TimeWindows<>(
              describe(),
              grid(),
              orZero(fill()),
              panes,
              aggregator,
              new SliceReader.OneSize<>(),
              needsOrder);
    };
  }

  /** The operation that reads the last part of each window for each of {@code sizes}. */
  public <K, V, A, O> Operation<K, V, WindowResult<List<O>>> operation(
      List<Length> sizes, Aggregator<V, A, O> aggregator, boolean needsOrder, boolean isBatch) {
    return new TimeWindows<>(
        describe() + ", sizes " + sizes,
        grid(),
        orZero(fill()),
        isBatch ? Panes.ON_TIME_ONLY : panes(),
        aggregator,
        new SliceReader.EachSize<>(gridsOf(sizes)),
        needsOrder);
  }

  /** The grids of windows that end with these, or a refusal of sizes that have none. */
  public List<Grid> gridsOf(List<Length> sizes) {
    require(
        shape() == Shape.SLIDING,
        "several sizes are for sliding windows, and this one is " + shape());
    validate();
    Length step = requireNonNull(every());
    Length whole = requireNonNull(size());
    require(!sizes.isEmpty(), "there must be at least one size, such as " + whole);
    Grids.requireMultiple(whole, step);
    List<Grid> grids = new ArrayList<>();
    for (Length size : sizes) {
      Grids.requireMultiple(size, step);
      require(
          size.approximateMillis() <= whole.approximateMillis(),
          "a size (%s) must not exceed the window's own (%s); make the window the longest"
              .formatted(size, whole));
      grids.add(Grids.sliding(size, step, orZero(offset()), zone()));
    }
    return grids;
  }

  /** From a window's end, the watermark by which the window that follows it directly has fired. */
  public SerializableFunction<Long, Long> followedBy() {
    if (shape().isAligned()) {
      Grid grid = grid();
      return grid::endAfter;
    }
    // The next count window may take any time to fill, and no session follows another directly.
    return shape() == Shape.SESSION ? end -> end : end -> KeyMachine.END;
  }

  /** Where the windows lie, for all but session and count windows. */
  public Grid grid() {
    if (shape() == Shape.GLOBAL) {
      return Grids.global();
    }
    Length size = requireNonNull(size());
    return switch (shape()) {
      case FIXED -> Grids.fixed(size, orZero(offset()), zone());
      case SLIDING -> Grids.sliding(size, requireNonNull(every()), orZero(offset()), zone());
      default -> Grids.cumulating(size, requireNonNull(every()), orZero(offset()), zone());
    };
  }

  /** Adds the settings that were given. */
  public void show(DisplayData.Builder display) {
    display
        .addIfNotNull(text("size", size() == null ? eventCount() : size()))
        .addIfNotNull(text("every", every() == null ? everyEvents() : every()))
        .addIfNotNull(text("zone", shape().isAligned() ? zone() : null))
        .addIfNotNull(Times.shown("offset", offset()))
        .addIfNotNull(Times.shown("fill", fill()))
        .addIfNotNull(Times.shown("gap", gap()))
        .addIfNotNull(Times.shown("maxLength", maxLength()))
        .addIfNotNull(Times.shown("timeout", timeout()))
        .addIfNotNull(Times.shown("allowedLateness", lateness()))
        .addIfNotNull(Times.shown("earlyPanesEvery", earlyMillis()))
        .addIfNotNull(DisplayData.item("earlyPanesEveryEvents", earlyEvents()))
        .addIfNotNull(text("eviction", eviction()))
        .addIfNotDefault(DisplayData.item("discardingPanes", discarding()), false);
  }

  private static DisplayData.ItemSpec<String> text(String setting, @Nullable Object value) {
    return DisplayData.item(setting, value == null ? null : value.toString());
  }

  private Panes panes() {
    return new Panes(
        orZero(earlyMillis()), orZero(earlyEvents()), orZero(lateness()), discarding());
  }

  private long step() {
    return requireNonNullElse(everyEvents(), eventCount());
  }

  /** Stored state holds this text, and is refused if it changes. */
  private String describe() {
    return shape()
        + " window"
        + part(" of ", size())
        + part(" of ", eventCount())
        + part(" every ", every())
        + (shape() == Shape.COUNT ? " every " + step() : "")
        + lengthPart(", offset ", orZero(offset()) == 0 ? null : offset())
        + (shape().isAligned() ? " in " + zone().normalized() : "")
        + lengthPart(", gap ", gap())
        + lengthPart(", max ", maxLength())
        + lengthPart(", timeout ", timeout())
        + part(", ", eviction());
  }

  private static String part(String lead, @Nullable Object value) {
    return value == null ? "" : lead + value;
  }

  private static String lengthPart(String lead, @Nullable Long millis) {
    return millis == null ? "" : lead + Times.format(millis);
  }

  private static long orZero(@Nullable Long value) {
    return value == null ? 0 : value;
  }
}
