package dev.mullion.plan;

import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.lookup.PackedTable;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * {@code lookup}: adds the fields of the table's row that has each row's key.
 *
 * @param prefix comes before the name of each of the table's {@code columns}
 * @param description a phrase for the table that holds no secret
 * @param refresh how often the table is read again, if it is
 */
public record LookupOperation(
    String prefix,
    String description,
    StepKey tableKey,
    StreamSchema columns,
    Loader loader,
    @Nullable Duration refresh)
    implements StepOperation {

  /** Reads the table as it is now. Workers call it too. */
  public interface Loader extends Serializable {
    PackedTable<Key, Row> load(KeyFields key);
  }
}
