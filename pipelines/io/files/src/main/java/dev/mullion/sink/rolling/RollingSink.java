package dev.mullion.sink.rolling;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Rejected;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.deliver.DeliveringSink;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.Undeliverable;
import dev.mullion.sink.file.OutputFormat;
import dev.mullion.sink.file.Partitioning;
import dev.mullion.sink.outbox.Outbox;
import dev.mullion.storage.StoragePath;
import dev.mullion.transforms.event.EventStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code file: FOLDER} in a live run. Text on a disk is appended to files as it comes. Parquet,
 * Avro and objects cannot grow, so their rows wait in state and are written as whole files. With
 * {@code delivery: exactly_once} all files are whole, and each has rows of one checkpoint.
 */
public final class RollingSink implements DeliveringSink {
  private static final int BATCH_SIZE = 10_000;

  private final Setting file;
  private final StoragePath path;
  private final OutputFormat format;
  private final Map<String, Setting> partitionBy;
  private final Duration roll;
  private final Delivery delivery;
  private final boolean exactlyOnce;

  public RollingSink(Settings entry, SinkContext context) {
    entry.refuse("shards", "is for a finite run; a live run writes files from each of its workers");
    file =
        entry
            .only(
                "file",
                "format",
                "roll",
                Partitioning.KEY,
                OutputFormat.ESCAPE_FORMULAS,
                Outbox.DELIVERY,
                Delivery.RETRY_FOR)
            .require("file");
    if (file.is("-")) {
      throw file.invalid("is not a folder; to print the rows use stdout: true");
    }
    String named = FilenameUtils.getExtension(file.text()).toLowerCase(Locale.ROOT);
    if (named.equals("gz")) {
      throw file.invalid(
          "asks for gzip, which a live run does not write; drop .gz, or use format: parquet");
    }
    format = OutputFormat.ofFolder(entry, named, context.zone());
    partitionBy = Partitioning.read(entry);
    path = file.storagePath();
    // No reader sees a whole file's rows until it rolls.
    Duration usual = appends() ? Duration.ofHours(1) : Duration.ofMinutes(1);
    roll = entry.find("roll").map(Setting::positiveDuration).orElse(usual);
    delivery = Delivery.of("the folder " + file, BATCH_SIZE, entry, context);
    exactlyOnce = Outbox.isChosenIn(entry);
  }

  @Override
  public boolean isExactlyOnce() {
    return exactlyOnce;
  }

  private boolean appends() {
    return format.lines() != null && !path.isObject();
  }

  @Override
  public Delivery delivery() {
    return delivery;
  }

  /** Only for files that grow. */
  @Override
  public Destination destination(Feed feed) {
    RollingFolder folder = folder(feed);
    return () -> new AppendingWriter(folder);
  }

  @Override
  public List<Path> outputs() {
    return List.of(path.toPath());
  }

  @Override
  public void check(Feed feed) {
    var unused = folder(feed);
    if (!path.isObject() && Files.exists(path.toPath()) && !Files.isDirectory(path.toPath())) {
      throw file.invalid("is a file, but a live run writes a folder of files; choose another name");
    }
  }

  @Override
  public void prepare(Feed feed) {
    delivery.probe(
        () -> {
          WholeFiles.probe(path);
          if (exactlyOnce) {
            FolderSession.probe(path);
          }
          return batch -> {};
        });
  }

  @Override
  public void write(EventStream<Result> results, String name, Feed feed) {
    if (appends()) {
      DeliveringSink.super.write(results, name, feed);
    } else {
      writeWhole(results, name, feed, null);
    }
  }

  @Override
  public PCollection<Rejected> writeOrReject(
      EventStream<Result> results, Undeliverable undeliverable) {
    RollingFolder folder = folder(undeliverable.feed());
    return new Outbox(
            exactlyOnce,
            blocks -> new RowStager(folder, blocks),
            new FolderSession.Opener(folder, delivery))
        .writeOrReject(results, undeliverable, rows -> writeAtLeastOnce(rows, undeliverable));
  }

  private PCollection<Rejected> writeAtLeastOnce(
      EventStream<Result> results, Undeliverable undeliverable) {
    return appends()
        ? DeliveringSink.super.writeOrReject(results, undeliverable)
        : writeWhole(results, undeliverable.sink(), undeliverable.feed(), undeliverable);
  }

  private PCollection<Rejected> writeWhole(
      EventStream<Result> results, String name, Feed feed, @Nullable Undeliverable undeliverable) {
    RollingFolder folder = folder(feed);
    PCollectionTuple encoded =
        results
            .batches()
            .apply(
                name + "/EncodeRows",
                ParDo.of(new EncodeRowsFn(folder, delivery, undeliverable))
                    .withOutputTags(EncodeRowsFn.BLOCKS, TupleTagList.of(EncodeRowsFn.REJECTED)));
    PCollection<Rejected> rejected = encoded.get(EncodeRowsFn.REJECTED).setCoder(Rejected.coder());
    encoded
        .get(EncodeRowsFn.BLOCKS)
        .setCoder(KvCoder.of(VarIntCoder.of(), RollFilesFn.BLOCK_CODER))
        .apply(name + "/RollFiles", ParDo.of(new RollFilesFn(folder, delivery)));
    return rejected;
  }

  RollingFolder folder(Feed feed) {
    return new RollingFolder(
        path, format, Partitioning.of(partitionBy, feed, format.zone()), roll, feed);
  }
}
