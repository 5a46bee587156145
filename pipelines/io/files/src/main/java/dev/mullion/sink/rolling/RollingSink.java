package dev.mullion.sink.rolling;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.sink.Feed;
import dev.mullion.sink.FileFormat;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.deliver.DeliveringSink;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.Destination;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.FilenameUtils;

/** {@code file: FOLDER} in a live run: files that are only ever created and appended to. */
public final class RollingSink implements DeliveringSink {
  private static final int BATCH_SIZE = 10_000;

  private final Setting file;
  private final Path folder;
  private final FileFormat format;
  private final ZoneId zone;
  private final Duration roll;
  private final Delivery delivery;

  public RollingSink(Settings entry, SinkContext context) {
    entry.refuse("shards", "is for a finite run; a live run writes files from each of its workers");
    file = entry.only("file", "format", "roll", Delivery.RETRY_FOR).require("file");
    if (file.is("-")) {
      throw file.invalid("is not a folder; to print the rows use stdout: true");
    }
    String named = FilenameUtils.getExtension(file.text()).toLowerCase(Locale.ROOT);
    if (named.equals("gz")) {
      throw file.invalid("asks for gzip, but a live run's files grow a line at a time; drop .gz");
    }
    format = FileFormat.chosenBy(entry, named).orElse(FileFormat.JSONL);
    zone = context.zone();
    folder = file.path().toAbsolutePath();
    roll = entry.find("roll").map(Setting::positiveDuration).orElse(Duration.ofHours(1));
    delivery = Delivery.of("the folder " + file, BATCH_SIZE, entry, context);
  }

  @Override
  public Delivery delivery() {
    return delivery;
  }

  @Override
  public Destination destination(Feed feed) {
    return new RollingWriter.Folder(
        folder.toString(), format.extension(), format.lines(zone), roll, feed);
  }

  @Override
  public List<Path> outputs() {
    return List.of(folder);
  }

  @Override
  public void check(Feed feed) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw file.invalid("is a file, but a live run writes a folder of files; choose another name");
    }
  }
}
