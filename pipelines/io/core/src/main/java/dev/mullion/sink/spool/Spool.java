package dev.mullion.sink.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.RowEncoding;
import dev.mullion.job.RunException;
import dev.mullion.row.KeyFields;
import dev.mullion.scratch.ScratchFolder;
import dev.mullion.sink.Result;
import dev.mullion.storage.StoragePath;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.EventStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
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
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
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
public record Spool(StoragePath folder, String output, boolean sorted) implements Serializable {
  private static final String MANIFEST = "manifest";
  private static final String MARK = "spool";
  private static final int MOST_OPEN_RUNS = 64;

  /** Takes lines one by one. */
  public interface Receiver {
    void accept(SpooledRow line) throws IOException;
  }

  /** Names the part of the output that a row belongs to. Each part's rows come back together. */
  public interface Partitioner extends Serializable {
    /** Throws a {@link BadValueException} for a row that has none. */
    String partitionOf(Event<Result> result);
  }

  /** Readies a folder in an object store, where only an object can show that a folder is there. */
  public static void mark(StoragePath folder) throws IOException {
    folder.resolve(MARK).create().close();
  }

  /** A spool that lasts until {@code scratch} is closed. */
  public static Spool in(ScratchFolder scratch, String output, boolean sorted) {
    return new Spool(StoragePath.of(scratch.path()), output, sorted);
  }

  /** Adds the writing of {@code results} to their pipeline. */
  public void collect(
      EventStream<Result> results,
      String name,
      RowEncoding encoding,
      List<String> keyFields,
      Partitioner partitioner) {
    results
        .batches()
        .apply(
            name + "/WriteRuns",
            ParDo.of(new WriteRunsFn(this, encoding, KeyFields.of(keyFields), partitioner)))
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
    if (!exists()) {
      throw new RunException(output + ": " + folder + " was removed during the run, with its rows");
    }
    Deque<String> runs = new ArrayDeque<>(readManifest());
    int written = runs.size();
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
      try (RunWriter merged = new RunWriter(folder)) {
        merge(group, merged::write);
        runs.addLast(merged.name());
      }
      for (String run : group) {
        folder.resolve(run).delete();
      }
    }
    if (runs.size() < written) {
      writeManifest(runs);
    }
    merge(List.copyOf(runs), receiver);
  }

  private boolean exists() throws IOException {
    return (folder.isObject() ? folder.resolve(MARK) : folder).exists();
  }

  private List<String> readManifest() throws IOException {
    try (InputStream in = folder.resolve(MANIFEST).open()) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    } catch (NoSuchFileException noRows) {
      return List.of();
    }
  }

  private void writeManifest(Iterable<String> runs) throws IOException {
    // A worker that reaches another store than the launcher must not pass for one that had no rows.
    if (!exists()) {
      throw new NoSuchFileException(folder.toString());
    }
    try (OutputStream out = folder.resolve(MANIFEST).create()) {
      out.write(String.join("\n", runs).getBytes(UTF_8));
    }
  }

  RunException failure(IOException e) {
    String parent =
        FilenameUtils.getFullPathNoEndSeparator(StringUtils.stripEnd(folder.toString(), "/"));
    return new RunException(
        e instanceof NoSuchFileException
            ? "%s: a worker cannot see %s; on a cluster, write to s3://, or to a folder that every machine has at the same path"
                .formatted(output, parent)
            : "%s: cannot write in %s: %s".formatted(output, parent, e.getMessage()),
        e);
  }

  private void merge(List<String> runs, Receiver receiver) throws IOException {

    List<RunReader> readers = new ArrayList<>();
    try (Closeable all = () -> IOUtils.close(readers.toArray(RunReader[]::new))) {
      PriorityQueue<RunReader> waiting =
          new PriorityQueue<>(Comparator.comparing(RunReader::current));
      for (String run : runs) {
        RunReader reader = new RunReader(folder.resolve(run));
        readers.add(reader);
        if (reader.advance()) {
          waiting.add(reader);
        }
      }
      for (RunReader first = waiting.poll(); first != null; first = waiting.poll()) {
        RunReader second = waiting.peek();
        boolean more;
        do {
          receiver.accept(first.current());
          more = first.advance();
        } while (more && (second == null || first.current().compareTo(second.current()) <= 0));
        if (more) {
          waiting.add(first);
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
        spool.writeManifest(runs.getValue());
      } catch (IOException e) {
        throw spool.failure(e);
      }
    }
  }
}
