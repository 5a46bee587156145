package dev.mullion.sink.spool;

import dev.mullion.format.LineFormat;
import dev.mullion.job.RunException;
import dev.mullion.job.ScratchFolder;
import dev.mullion.row.KeyFields;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.EventStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.Never;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.KV;
import org.apache.commons.io.IOUtils;
import org.joda.time.Duration;

/**
 * A hidden folder in which workers leave sorted runs of lines, for the launcher to merge once the
 * pipeline has succeeded. Memory is bounded on both sides.
 *
 * <p>The runs' names travel through the pipeline into a manifest, and only those count. So a run
 * left by an attempt that failed, whose rows the runner produces again, is never read.
 *
 * @param output what the lines are for, in messages
 * @param sorted whether lines come back in their order, rather than in any
 */
public record Spool(String folder, String output, boolean sorted) implements Serializable {
  private static final String MANIFEST = "manifest";
  private static final int MOST_OPEN_RUNS = 64;

  /** Takes lines one by one. */
  public interface Receiver {
    void accept(Line line) throws IOException;
  }

  /** A spool that lasts until {@code scratch} is closed. */
  public static Spool in(ScratchFolder scratch, String output, boolean sorted) {
    return new Spool(scratch.path().toString(), output, sorted);
  }

  /** Where the launcher may keep a file of its own. */
  public Path path() {
    return Path.of(folder);
  }

  /** Adds the writing of {@code results} to their pipeline. */
  public void collect(
      EventStream<Result> results, String name, LineFormat format, List<String> keyFields) {
    results
        .batches()
        .apply(
            name + "/WriteRuns", ParDo.of(new WriteRunsFn(this, format, KeyFields.of(keyFields))))
        .setCoder(KvCoder.of(StringUtf8Coder.of(), StringUtf8Coder.of()))
        // Beam refuses to group a stream in the global window under the default trigger, though a
        // replay ends. This one fires once, at that end.
        .apply(
            name + "/AtEnd",
            Window.<KV<String, String>>configure()
                .triggering(Never.ever())
                .withAllowedLateness(Duration.ZERO)
                .discardingFiredPanes())
        .apply(name + "/GatherRuns", GroupByKey.create())
        .apply(name + "/WriteManifest", ParDo.of(new WriteManifestFn(this)));
  }

  /** Gives {@code receiver} every line. It can be called again. */
  public void read(Receiver receiver) throws IOException {
    if (!Files.isDirectory(path())) {
      throw new RunException(output + ": " + folder + " was removed during the run, with its rows");
    }
    Path manifest = path().resolve(MANIFEST);
    Deque<String> runs =
        new ArrayDeque<>(Files.exists(manifest) ? Files.readAllLines(manifest) : List.of());
    if (!sorted) {
      for (String run : runs) {
        merge(List.of(run), receiver);
      }
      return;
    }
    while (runs.size() > MOST_OPEN_RUNS) {
      List<String> group = new ArrayList<>();
      while (group.size() < MOST_OPEN_RUNS && runs.size() >= MOST_OPEN_RUNS) {
        group.add(runs.removeFirst());
      }
      try (RunWriter merged = new RunWriter(path())) {
        merge(group, merged::write);
        runs.addLast(merged.name());
      }
      for (String run : group) {
        Files.delete(path().resolve(run));
      }
    }
    Files.write(manifest, runs);
    merge(List.copyOf(runs), receiver);
  }

  RunException failure(IOException e) {
    return new RunException(
        e instanceof NoSuchFileException
            ? "%s: a worker cannot see %s; on a cluster, write to a folder that every machine has at the same path"
                .formatted(output, path().getParent())
            : "%s: cannot write in %s: %s".formatted(output, path().getParent(), e.getMessage()),
        e);
  }

  private void merge(List<String> runs, Receiver receiver) throws IOException {
    record Head(Line line, RunReader rest) {}

    List<RunReader> readers = new ArrayList<>();
    try (Closeable all = () -> IOUtils.close(readers.toArray(RunReader[]::new))) {
      PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::line));
      for (String run : runs) {
        RunReader reader = new RunReader(path().resolve(run));
        readers.add(reader);
        Line first = reader.next();
        if (first != null) {
          heads.add(new Head(first, reader));
        }
      }
      for (Head head = heads.poll(); head != null; head = heads.poll()) {
        receiver.accept(head.line());
        Line next = head.rest().next();
        if (next != null) {
          heads.add(new Head(next, head.rest()));
        }
      }
    }
  }

  private static final class WriteManifestFn extends DoFn<KV<String, Iterable<String>>, Void> {
    private final Spool spool;

    WriteManifestFn(Spool spool) {
      this.spool = spool;
    }

    @ProcessElement
    public void process(@Element KV<String, Iterable<String>> runs) {
      try {
        Files.write(spool.path().resolve(MANIFEST), runs.getValue());
      } catch (IOException e) {
        throw spool.failure(e);
      }
    }
  }
}
