package dev.mullion.source.sequence;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.mullion.source.SourceContext;
import dev.mullion.source.read.RecordBatch;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;

/**
 * Reads a sequence one chunk ahead on another thread. A runner's reader must not block, or a silent
 * pipe would stop watermarks and checkpoints.
 */
final class ReadAhead {
  private static final long PATIENCE_MILLIS = 50;

  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "mullion-read-ahead");
            thread.setDaemon(true);
            return thread;
          });

  private final Sequence sequence;
  private final SourceContext source;
  private final boolean fingerprinted;
  private final Sequence.Cursor cursor;
  private Mark mark;
  private CompletableFuture<RecordBatch> pending;

  ReadAhead(Sequence sequence, SourceContext source, boolean fingerprinted, Mark from) {
    this.sequence = sequence;
    this.source = source;
    this.fingerprinted = fingerprinted;
    this.cursor = sequence.open(from, Mark.END);
    this.mark = from;
    this.pending = readNext();
  }

  /** The next chunk if one comes soon. An empty one is the end, after which this is closed. */
  Optional<RecordBatch> poll() {
    RecordBatch chunk;
    try {
      chunk = pending.get(PATIENCE_MILLIS, MILLISECONDS);
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    } catch (ExecutionException e) {
      cursor.close();
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    }
    if (chunk.isEmpty()) {
      mark = Mark.END;
      cursor.close();
    } else {
      mark = cursor.mark();
      pending = readNext();
    }
    return Optional.of(chunk);
  }

  /** The place after the last chunk that {@link #poll} gave. */
  Mark mark() {
    return mark;
  }

  boolean hasMore() {
    return !mark.equals(Mark.END) && !pending.isCompletedExceptionally();
  }

  /** Closes the cursor once the read under way has ended. */
  void abandon() {
    pending = pending.whenComplete((chunk, failure) -> cursor.close());
  }

  private CompletableFuture<RecordBatch> readNext() {
    return CompletableFuture.supplyAsync(
        () -> BatchFiller.fill(cursor, source, sequence.origins(), fingerprinted), THREADS);
  }
}
