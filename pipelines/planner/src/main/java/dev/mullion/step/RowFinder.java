package dev.mullion.step;

import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.lookup.Lookup;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Finds a row's match in a table that is keyed {@linkplain KeyFields#byValue by value}. Equal
 * numbers match, and a number also matches text that spells it as it was written, so JSON {@code
 * 2.50} finds both {@code 2.5} and the CSV cell {@code 2.50}.
 */
public final class RowFinder implements Serializable {
  private static final long serialVersionUID = 1;

  private final KeyFields written;
  private final KeyFields byValue;
  private final KeyFields tableWritten;

  RowFinder(KeyFields key, KeyFields tableKey) {
    this.written = key;
    this.byValue = key.byValue();
    this.tableWritten = tableKey;
  }

  @Nullable Row find(Row row, Lookup.Rows<Key, Row> table) {
    Key key = written.keyOf(row);
    Row match = table.get(key);
    if (match != null || key.hasNull()) {
      return match;
    }
    Key bare = byValue.keyOf(row);
    match = bare.equals(key) ? null : table.get(bare);
    return match != null ? match : findPaddedNumber(key, table);
  }

  /** The row whose key has numbers that are written just as {@code key}'s text is. */
  private @Nullable Row findPaddedNumber(Key key, Lookup.Rows<Key, Row> table) {
    Key bare = key.withoutPadding();
    Row match = bare.equals(key) ? null : table.get(bare);
    return match != null && tableWritten.keyOf(match).equals(key) ? match : null;
  }
}
