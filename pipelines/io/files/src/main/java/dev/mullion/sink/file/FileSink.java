package dev.mullion.sink.file;

import static java.util.Objects.requireNonNull;

import dev.mullion.format.RowEncoding;
import dev.mullion.job.Causes;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.Sink;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.TypedRows;
import dev.mullion.sink.spool.Spool;
import dev.mullion.storage.StoragePath;
import dev.mullion.transforms.event.EventStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code file: PATH} in a finite run: one file sorted by time and key, {@code shards} unsorted
 * parts, or such files in each partition's folder. Until the run has succeeded, whatever was at the
 * path is untouched.
 */
public final class FileSink implements Sink {
  /** All parts of a text file are open at once. */
  private static final int MOST_SHARDS = 512;

  private final Setting file;
  private final OutputFormat format;
  private final boolean gzip;
  private final Map<String, Setting> partitionBy;
  private final OutputNames names;
  private final OutputFolder folder;
  private boolean onCluster;
  private @Nullable Prepared prepared;

  private record Prepared(Feed feed, Spool spool, StagedFiles files) {}

  public FileSink(Settings settings, SinkContext context) {
    file =
        settings
            .only("file", "format", "shards", Partitioning.KEY, OutputFormat.ESCAPE_FORMULAS)
            .require("file");
    if (file.is("-")) {
      throw file.invalid("is not a file; to print the rows use stdout: true");
    }
    partitionBy = Partitioning.read(settings);
    String name = StringUtils.stripEnd(file.text(), "/").toLowerCase(Locale.ROOT);
    gzip = name.endsWith(".gz");
    String extension =
        FilenameUtils.getExtension(gzip ? FilenameUtils.removeExtension(name) : name);
    format =
        partitionBy.isEmpty()
            ? OutputFormat.chosenBy(settings, extension, context.zone())
                .orElseThrow(
                    () ->
                        file.invalid(
                            "does not show its format; end it with .csv, .tsv, .jsonl, .parquet or .avro, or set format"))
            : OutputFormat.ofFolder(settings, extension, context.zone());
    if (gzip && format.lines() == null) {
      throw file.invalid(
          "asks for gzip, but " + format.extension() + " is compressed inside; drop .gz");
    }
    Integer shards =
        settings.find("shards").map(value -> (int) value.wholeNumber(1, MOST_SHARDS)).orElse(null);
    StoragePath path = pastLinks(file);
    if (partitionBy.isEmpty() && path.fileName().isEmpty()) {
      throw file.invalid("is a folder; name a file in it");
    }
    names =
        partitionBy.isEmpty()
            ? OutputNames.ofFile(path.fileName(), shards)
            : OutputNames.ofPartitions(
                partitionBy.size(), "." + format.extension() + (gzip ? ".gz" : ""), shards);
    StoragePath holder = partitionBy.isEmpty() ? path.folder() : path;
    folder =
        holder.isObject()
            ? new BucketFolder(holder, names)
            : new DiskFolder(holder.toPath(), names);
  }

  /** A link is kept, and what it leads to is replaced. */
  private static StoragePath pastLinks(Setting file) {
    StoragePath path = file.storagePath();
    try {
      return !path.isObject() && Files.exists(path.toPath())
          ? StoragePath.of(path.toPath().toRealPath())
          : path;
    } catch (IOException e) {
      throw file.invalid("cannot be reached: " + e.getMessage());
    }
  }

  @Override
  public Reads reads() {
    return Reads.FINAL_ROWS;
  }

  @Override
  public boolean writesIds() {
    return false;
  }

  @Override
  public String describe() {
    return file.toString();
  }

  @Override
  public List<Path> outputs() {
    try {
      return folder.claimed();
    } catch (IOException e) {
      throw cannotList();
    }
  }

  @Override
  public void check(Feed feed) {
    var unused = Partitioning.of(partitionBy, feed, format.zone());
    try {
      Optional<String> objection = folder.objection();
      if (objection.isPresent()) {
        throw file.invalid(objection.get());
      }
    } catch (IOException e) {
      throw cannotList();
    }
  }

  private JobException cannotList() {
    return file.invalid("is in a folder that cannot be listed");
  }

  @Override
  public void checkForCluster() {
    onCluster = true;
  }

  @Override
  public void prepare(Feed feed) {
    writing(() -> prepareFolder(feed));
  }

  private void prepareFolder(Feed feed) throws IOException {
    StagedFiles files = new StagedFiles(folder.prepare(), names);
    // Sorting also brings a partition's rows together, so that its files alone are open.
    boolean sorted = names.shards() == null || names.isPartitioned();
    prepared = new Prepared(feed, folder.spool(describe(), sorted, onCluster), files);
  }

  @Override
  public void write(EventStream<Result> results, String name, Feed feed) {
    RowEncoding encoding =
        format.lines() != null ? format.lines() : new RowValues(TypedRows.of(feed));
    requireNonNull(prepared)
        .spool()
        .collect(
            results,
            name,
            encoding,
            feed.keyFields(),
            Partitioning.of(partitionBy, feed, format.zone()));
  }

  @Override
  public void finish() {
    writing(this::assemble);
  }

  private void assemble() throws IOException {
    Prepared run = requireNonNull(prepared);
    if (format.lines() != null) {
      try (TextAssembly text = new TextAssembly(run.files(), format.lines(), gzip)) {
        text.write(run.spool(), run.feed().fields());
      }
    } else {
      try (TypedAssembly typed = new TypedAssembly(run.files(), format)) {
        typed.write(run.spool(), TypedRows.columnsOf(run.feed()));
      }
    }
    folder.stage(run.files().byName());
  }

  @Override
  public void commit() throws IOException {
    writing(() -> folder.publish(requireNonNull(prepared).files().byName()));
    folder.close();
  }

  private void writing(IORunnable work) {
    try {
      work.run();
    } catch (IOException e) {
      throw new RunException("cannot write " + describe() + ": " + Causes.explain(e), e);
    }
  }

  @Override
  public void abort() throws IOException {
    folder.close();
  }
}
