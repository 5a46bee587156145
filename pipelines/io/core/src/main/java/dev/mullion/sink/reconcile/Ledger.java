package dev.mullion.sink.reconcile;

import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.store.ByteSink;
import dev.mullion.transforms.store.ByteSource;
import java.time.Duration;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a sink has been told of one group of keys: the {@link Doubt}s that crashes have left, and
 * the newest pane of each result that may still change. That pane is the right row again if the
 * next is written, and then undone by a crash.
 */
final class Ledger {
  /** How long after a restore an old worker may wake and write, and still be corrected. */
  static final long REMEMBERED_MILLIS = Duration.ofHours(1).toMillis();

  private static final int HASHES = 1 << 16;

  private final Reconciliation settings;
  private final StateTable doubts;
  private final KeptRows panes;
  private final @Nullable KeyHolders holders;
  private final Consumer<Event<Result>> sink;
  private final ByteSink scratch = new ByteSink();

  /** The hashes of the ids in doubt, which spare most rows a look at the state. */
  private final BitSet doubted = new BitSet();

  private long nextCaughtUp = Long.MAX_VALUE;
  private long nextFinal = Long.MAX_VALUE;
  private long nextForgetting = Long.MAX_VALUE;

  Ledger(
      Reconciliation settings, Function<String, StateTable> state, Consumer<Event<Result>> sink) {
    this.settings = settings;
    this.doubts = state.apply("doubts");
    this.panes = new KeptRows(state.apply("panes"));
    this.holders =
        settings.rowKey().isEmpty() ? null : new KeyHolders(settings, state.apply("holders"));
    this.sink = sink;
    doubts.revise(
        (id, bytes) -> {
          index(id, decode(bytes), Long.MIN_VALUE);
          return bytes;
        });
  }

  boolean hasDoubts() {
    return !doubted.isEmpty();
  }

  void recall(Event<Result> written, long watermark, long now) {
    String id = idOf(written);
    Doubt doubt = doubtOf(id);
    if (doubt == null) {
      doubt =
          discards()
              ? new PanesDoubt(written)
              : new RowDoubt(written, atCheckpoint(id, written), settings.hasPanes());
    }
    doubt.recall(written);
    // Rows come before the watermark that brings them, and a final one is not older than its time.
    boolean waitsForItsTime = !settings.hasPanes() && !settings.onWallClock();
    long due = Math.max(watermark, waitsForItsTime ? written.time() : Event.MIN_TIME + 1);
    doubt.dueAt = Math.max(doubt.dueAt, due);
    doubt.restoredAt = now;
    index(id, doubt, now);
    doubts.put(id, encode(doubt));
  }

  void write(Event<Result> made, long finalBefore) {
    if (holders != null) {
      holders.note(made);
      // A doubt that is open may yet give a key back, however far the replay has come.
      if (nextCaughtUp == Long.MAX_VALUE) {
        holders.forget(finalBefore);
      }
    }
    if (!hasDoubts() && !keepsPanes()) {
      sink.accept(made);
      return;
    }
    String id = idOf(made);
    Doubt doubt = doubtOf(id);
    if (doubt == null) {
      emit(id, made);
    } else {
      boolean wasOpen = doubt.open;
      Event<Result> written = doubt.highest;
      doubt.remake(made, wasOpen ? inPlaceOf(id, written) : row -> emit(id, row));
      doubts.put(id, encode(doubt));
      if (wasOpen && !Revisions.sayTheSame(written, doubt.highest)) {
        giveKeyBack(id, written);
      }
    }
    panes.sweepIfDue(finalBefore);
  }

  /** Settles the doubts that are due, and forgets those that can no longer matter. */
  void advance(JobProgress progress) {
    if (!hasDoubts()
        || (progress.caughtUpTo() < nextCaughtUp
            && progress.finalBefore() <= nextFinal
            && progress.now() < nextForgetting)) {
      return;
    }
    doubted.clear();
    nextCaughtUp = Long.MAX_VALUE;
    nextFinal = Long.MAX_VALUE;
    nextForgetting = Long.MAX_VALUE;
    doubts.revise((id, bytes) -> advance(id, bytes, progress));
  }

  void repeat() {
    doubts.revise(
        (id, bytes) -> {
          Doubt doubt = decode(bytes);
          doubt.repeat(sink);
          giveKeyBack(id, doubt.highest);
          return bytes;
        });
  }

  private byte @Nullable [] advance(String id, byte[] stored, JobProgress progress) {
    Doubt doubt = decode(stored);
    boolean isFinal = settings.finalAfter(doubt.highest) < progress.finalBefore();
    // The wall clock runs on during an outage, and so says nothing of how far the replay is.
    boolean due =
        doubt.open
            && (doubt.dueAt <= progress.caughtUpTo() || (isFinal && !settings.onWallClock()));
    if (due) {
      Event<Result> written = doubt.highest;
      doubt.settle(inPlaceOf(id, written));
      giveKeyBack(id, written);
    }
    boolean old = progress.now() >= doubt.restoredAt + REMEMBERED_MILLIS;
    if (old && !doubt.open && (isFinal || !doubt.raised)) {
      return null;
    }
    index(id, doubt, progress.now());
    return due ? encode(doubt) : stored;
  }

  /** Takes a correction. One that has another key in the sink, such as a rank, leaves the old. */
  private Consumer<Event<Result>> inPlaceOf(String id, Event<Result> written) {
    return row -> {
      if (holders != null && !discards() && holders.leavesKey(written, row)) {
        Result old = written.value();
        sink.accept(
            written.withValue(
                new Result(old.row(), old.revision(), Result.Change.RETRACT, old.partial())));
      }
      emit(id, row);
    };
  }

  /** Writes the result again that {@code written} may have displaced under the sink's key. */
  private void giveKeyBack(String id, Event<Result> written) {
    Event<Result> rival = holders == null || discards() ? null : holders.rivalOf(written);
    if (holders == null || rival == null || idOf(rival).equals(id)) {
      return;
    }
    Doubt doubt = doubtOf(idOf(rival));
    if (doubt != null && doubt.open) {
      return;
    }
    Event<Result> newest =
        doubt != null ? doubt.highest : Objects.requireNonNullElse(paneOf(idOf(rival)), rival);
    if (newest.value().change() == Result.Change.PUT && holders.shareAKey(newest, written)) {
      sink.accept(newest);
    }
  }

  /** A row that was given its key back is in the journal, however long ago it was made. */
  private @Nullable Event<Result> atCheckpoint(String id, Event<Result> written) {
    Event<Result> pane = paneOf(id);
    if (pane != null || holders == null) {
      return pane;
    }
    Event<Result> holder = holders.rivalOf(written);
    return holder != null && idOf(holder).equals(id) ? holder : null;
  }

  private void index(String id, Doubt doubt, long now) {
    doubted.set(hashOf(id));
    nextForgetting = Math.min(nextForgetting, Math.max(now, doubt.restoredAt) + REMEMBERED_MILLIS);
    if (doubt.open) {
      nextCaughtUp = Math.min(nextCaughtUp, doubt.dueAt);
      if (!settings.onWallClock()) {
        nextFinal = Math.min(nextFinal, settings.finalAfter(doubt.highest));
      }
    }
  }

  private void emit(String id, Event<Result> row) {
    if (keepsPanes() && row.value().change() == Result.Change.PUT) {
      panes.put(id, row, settings.finalAfter(row));
    } else if (keepsPanes()) {
      panes.remove(id);
    }
    sink.accept(row);
  }

  private @Nullable Event<Result> paneOf(String id) {
    return keepsPanes() ? panes.get(id) : null;
  }

  private @Nullable Doubt doubtOf(String id) {
    byte[] stored = doubted.get(hashOf(id)) ? doubts.get(id) : null;
    return stored == null ? null : decode(stored);
  }

  private Doubt decode(byte[] bytes) {
    ByteSource in = new ByteSource(bytes);
    return in.readBoolean() ? new PanesDoubt(in) : new RowDoubt(in, settings.hasPanes());
  }

  private byte[] encode(Doubt doubt) {
    scratch.reset();
    scratch.writeBoolean(doubt instanceof PanesDoubt);
    doubt.writeTo(scratch);
    return scratch.take();
  }

  private boolean keepsPanes() {
    return settings.feed().panes() == Feed.Panes.ACCUMULATING;
  }

  private boolean discards() {
    return settings.feed().panes() == Feed.Panes.DISCARDING;
  }

  private String idOf(Event<Result> result) {
    return settings.feed().ids().of(result.position());
  }

  private static int hashOf(String id) {
    return Math.floorMod(id.hashCode(), HASHES);
  }
}
