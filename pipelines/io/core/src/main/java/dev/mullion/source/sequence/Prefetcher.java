package dev.mullion.source.sequence;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.mullion.job.RunException;
import dev.mullion.source.SourceContext;
import dev.mullion.source.read.BackgroundThread;
import dev.mullion.source.read.RecordBatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a sequence one batch ahead, on a thread of its own. A {@code SplitReader} must not block,
 * and a pipe's next line may be hours away.
 */
final class Prefetcher implements AutoCloseable {
  private static final long PATIENCE_MILLIS = 10;

  /** A batch and the place after it. At the end the batch is empty. */
  record Fetched(RecordBatch batch, Bookmark after) {}

  private final ExecutorService thread = BackgroundThread.named("mullion-prefetch");
  private final Sequence sequence;
  private final SourceContext source;
  private final Sequence.Cursor cursor;
  private final BatchFiller batches;
  private Future<Fetched> pending;

  Prefetcher(Sequence sequence, SourceContext source, boolean fingerprinted, SavedSequence from) {
    this.sequence = sequence;
    this.source = source;
    this.cursor = sequence.open(from.place().mark(), Mark.END);
    this.batches = new BatchFiller(cursor, source, sequence.origins(), fingerprinted);
    this.pending = thread.submit(() -> fetchFirst(from));
  }

  /** The next batch if it comes soon, and otherwise null. */
  @Nullable Fetched poll() {
    try {
      Fetched fetched = pending.get(PATIENCE_MILLIS, MILLISECONDS);
      if (!fetched.batch().isEmpty()) {
        pending = thread.submit(() -> fetch(fetched.after()));
      }
      return fetched;
    } catch (TimeoutException e) {
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    } catch (ExecutionException e) {
      close();
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    }
  }

  private Fetched fetchFirst(SavedSequence from) {
    if (!from.fits(sequence)) {
      throw new RunException(SavedSequence.misfitOf(source.name()));
    }
    return fetch(from.place());
  }

  private Fetched fetch(Bookmark from) {
    RecordBatch batch = batches.next();
    return new Fetched(batch, batch.isEmpty() ? Bookmark.END : from.movedTo(cursor));
  }

  /** Closes the cursor once the read that is under way has ended. */
  @Override
  public void close() {
    if (!thread.isShutdown()) {
      thread.execute(cursor::close);
      thread.shutdown();
    }
  }
}
