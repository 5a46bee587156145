package dev.mullion.sink.rolling;

import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.outbox.Outlet;
import dev.mullion.sink.outbox.Parcel;
import dev.mullion.sink.outbox.Stamp;
import dev.mullion.storage.StoragePath;
import dev.mullion.storage.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * Publishes parcels as whole files. Their names and rows follow from the parcel alone, so whoever
 * publishes it again makes the same files. The mark spares a reader who has moved them away.
 */
final class FolderSession implements Outlet.Session {
  /** A change would give the files of a parcel in a savepoint other names. */
  private static final long MOST_HELD_BYTES = 48L << 20;

  private static final int BLOCK_OVERHEAD_BYTES = 128;

  record Opener(RollingFolder folder, Delivery delivery) implements Outlet {
    @Override
    public String place() {
      return folder.path().spec();
    }

    @Override
    public FolderSession session(String ledger) {
      return new FolderSession(folder, ledger);
    }
  }

  private final RollingFolder folder;
  private final String name;
  private final FolderLedger ledger;
  private final WholeFiles files;

  FolderSession(RollingFolder folder, String name) {
    this.folder = folder;
    this.name = name;
    this.ledger = new FolderLedger(folder.path(), name);
    this.files = new WholeFiles(folder);
  }

  /** Shows that a ledger can be kept in {@code folder}. */
  static void probe(StoragePath folder) throws Exception {
    attempt(
        () -> {
          FolderLedger.probe(folder);
          return true;
        });
  }

  @Override
  public Optional<Stamp> ledger() throws Exception {
    return attempt(ledger::read);
  }

  @Override
  public boolean advance(Optional<Stamp> expected, Stamp next) throws Exception {
    return attempt(() -> ledger.advance(expected, next));
  }

  @Override
  public void publish(Parcel parcel) throws Exception {
    long checkpoint = parcel.stamp().checkpoint();
    // A job may resume with another folder.
    FolderLedger whenStaged = new FolderLedger(new StoragePath(parcel.place()), name);
    attempt(
        () -> {
          if (!whenStaged.isMarked(parcel.lane(), checkpoint)) {
            Sorting sorting = new Sorting(parcel);
            parcel.blocks().forEach(sorting::add);
            sorting.write();
            ledger.mark(parcel.lane(), checkpoint);
          }
          return true;
        });
  }

  /** Sorts a parcel's blocks into files, as many at a time as the heap should hold. */
  private final class Sorting {
    private final Parcel parcel;
    private final Map<RowStager.Target, List<byte[]>> held = new LinkedHashMap<>();
    private long heldBytes;
    private int round;

    Sorting(Parcel parcel) {
      this.parcel = parcel;
    }

    void add(byte[] encoded) throws IOException, DeliveryException {
      InputStream block = new ByteArrayInputStream(encoded);
      held.computeIfAbsent(RowStager.Target.readFrom(block), absent -> new ArrayList<>())
          .add(block.readAllBytes());
      heldBytes += encoded.length + BLOCK_OVERHEAD_BYTES;
      if (heldBytes >= MOST_HELD_BYTES) {
        write();
      }
    }

    void write() throws IOException, DeliveryException {
      Instant time = Instant.ofEpochMilli(parcel.stamp().takenAt());
      String id =
          String.format(
              Locale.ROOT, "%s-%d-%04d", parcel.lane(), parcel.stamp().checkpoint(), round++);
      for (Map.Entry<RowStager.Target, List<byte[]>> rows : held.entrySet()) {
        String text = rows.getKey().textFormat();
        String extension = text.isEmpty() ? folder.format().extension() : text;
        StoragePath file = folder.file(rows.getKey().partition(), time, id, extension);
        if (file.exists()) {
          continue;
        }
        if (text.isEmpty()) {
          files.write(file, rows.getValue());
        } else {
          files.writeText(file, rows.getValue());
        }
      }
      held.clear();
      heldBytes = 0;
    }
  }

  private static <T> T attempt(Callable<T> work) throws Exception {
    try {
      return work.call();
    } catch (StoreException e) {
      throw WholeFiles.judged(e);
    }
  }
}
