package dev.mullion.flink;

import dev.mullion.source.read.BacklogBoard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;

/**
 * A board that readers on any TaskManager reach, as one of the JobManager's global aggregates.
 *
 * <p>Flink's own watermark alignment would not do. Beam's reader cannot pause a split, let alone a
 * partition within one, and Flink waits for the lowest watermark whether or not it has anything to
 * read, so one empty topic would stop every source that meets it.
 */
final class JobManagerBoard implements BacklogBoard {
  private final GlobalAggregateManager jobManager;

  /** Keeps the posts in order. Its thread ends by itself, so there is nothing to close. */
  private final Executor thread =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          BasicThreadFactory.builder().namingPattern("mullion-backlog").daemon(true).build());

  JobManagerBoard(GlobalAggregateManager jobManager) {
    this.jobManager = jobManager;
  }

  @Override
  public CompletableFuture<Long> post(String source, int split, long position, List<String> peers) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return jobManager.updateGlobalAggregate(
                "mullion-backlogs", position, new Post(source, split, List.copyOf(peers)));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        thread);
  }

  /** The JobManager runs one post at a time, and asks for its answer before the next. */
  private static final class Ledger {
    final Positions positions = new Positions();
    long answer;
  }

  /** Only the function is read with the job's classes, so it holds all but the position. */
  private record Post(String source, int split, List<String> peers)
      implements AggregateFunction<Long, Ledger, Long> {
    @Override
    public Ledger createAccumulator() {
      return new Ledger();
    }

    @Override
    public Ledger add(Long position, Ledger ledger) {
      long now = System.currentTimeMillis();
      ledger.answer = ledger.positions.post(source, split, position, peers, now);
      return ledger;
    }

    @Override
    public Long getResult(Ledger ledger) {
      return ledger.answer;
    }

    @Override
    public Ledger merge(Ledger first, Ledger second) {
      throw new UnsupportedOperationException("a job has one global aggregate of a name");
    }
  }
}
