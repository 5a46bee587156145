package dev.mullion.sink.file;

import dev.mullion.format.CsvLines;
import dev.mullion.format.LineFormat;
import dev.mullion.job.ScratchFolder;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.sink.Feed;
import dev.mullion.sink.FileFormat;
import dev.mullion.sink.Result;
import dev.mullion.sink.Sink;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.spool.Spool;
import dev.mullion.transforms.event.EventStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code file: PATH} in a finite run: one file sorted by time and key, or {@code shards} unsorted
 * parts. Until the run has succeeded, whatever was at the path is untouched.
 */
public final class FileSink implements Sink {
  /** All parts are open at once. */
  private static final int MOST_SHARDS = 512;

  private final Setting file;
  private final LineFormat format;
  private final boolean gzip;
  private final Destination destination;
  private volatile @Nullable ScratchFolder scratch;
  private List<String> knownFields = List.of();

  public FileSink(Settings settings, SinkContext context) {
    file = settings.only("file", "format", "shards").require("file");
    if (file.is("-")) {
      throw file.invalid("is not a file; to print the rows use stdout: true");
    }
    String name = file.text().toLowerCase(Locale.ROOT);
    gzip = name.endsWith(".gz");
    String extension =
        FilenameUtils.getExtension(gzip ? FilenameUtils.removeExtension(name) : name);
    format =
        FileFormat.chosenBy(settings, extension)
            .orElseThrow(
                () ->
                    file.invalid(
                        "does not show its format; end it with .csv, .tsv or .jsonl, or set format"))
            .lines(context.zone());
    Integer shards =
        settings.find("shards").map(value -> (int) value.wholeNumber(1, MOST_SHARDS)).orElse(null);
    try {
      destination = Destination.of(file.path(), shards);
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
    List<Path> outputs = new ArrayList<>(destination.files());
    try {
      outputs.addAll(destination.staleParts());
    } catch (IOException e) {
      throw file.invalid("is in a folder that cannot be listed");
    }
    return outputs;
  }

  @Override
  public void check(Feed feed) {
    for (Path path : outputs()) {
      // Replacing a device or a pipe would break whatever else uses it.
      if (Files.exists(path) && !Files.isRegularFile(path)) {
        throw file.invalid("is a folder or a device; name a plain file");
      }
    }
    Path ancestor = destination.existingAncestor();
    if (!Files.isDirectory(ancestor) || !Files.isWritable(ancestor)) {
      throw file.invalid(
          "cannot be written, since " + ancestor + " is not a folder that you may write in");
    }
  }

  @Override
  public void prepare(Feed feed) throws IOException {
    knownFields = feed.fields();
    scratch = ScratchFolder.in(destination.existingAncestor());
  }

  @Override
  public void write(EventStream<Result> results, String name, Feed feed) {
    spool().collect(results, name, format, feed.keyFields());
  }

  @Override
  public void finish() throws IOException {
    if (format instanceof CsvLines csv) {
      new CsvAssembly(spool(), csv).write(staged(), gzip, knownFields);
    } else {
      try (PartFiles parts = new PartFiles(staged(), gzip)) {
        spool().read(line -> parts.write(line.text()));
      }
    }
    destination.secure(staged());
  }

  @Override
  public void commit() throws IOException {
    Objects.requireNonNull(scratch).publish(() -> destination.replaceWith(staged()));
    IOUtils.close(scratch);
  }

  @Override
  public void abort() throws IOException {
    IOUtils.close(scratch);
  }

  private Spool spool() {
    return Spool.in(
        Objects.requireNonNull(scratch), describe(), /* sorted= */ destination.shards() == null);
  }

  private List<Path> staged() {
    return IntStream.range(0, destination.files().size())
        .mapToObj(part -> spool().path().resolve("part-" + part))
        .toList();
  }
}
