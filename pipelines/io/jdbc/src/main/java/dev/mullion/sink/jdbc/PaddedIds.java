package dev.mullion.sink.jdbc;

import static dev.mullion.sink.deliver.IdentifiedRows.ID;

import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Gives new ids to the rows that a table got while {@code 7.0} was another key than {@code 7}. Such
 * an id names the very window that the new one does, so its row is taken over whatever its values.
 *
 * <p>The text {@code "7.0"} is still a key of its own, and has the id that the number had. To spare
 * its rows, nothing is taken over in a table that the run found empty, nor from this writer's own
 * recent rows.
 */
final class PaddedIds {
  private static final int MOST_REMEMBERED = 10_000;

  /** The zeros that end the fraction of a key's number, as an id spells it. */
  private static final Pattern PADDING = Pattern.compile("(?:\\.|(\\.[0-9]{0,40}[1-9]))0++\"");

  private final Sql sql;
  private final Precedence precedence;
  private final KeyFields key;
  private final Set<String> written = new LinkedHashSet<>();

  /** A result with its present id, and the id that it had. */
  record Move(String formerId, String id, Row row) {}

  PaddedIds(Sql sql, Precedence precedence) {
    this.sql = sql;
    this.precedence = precedence;
    this.key = KeyFields.of(precedence.feed().keyFields());
  }

  static boolean differOnlyInPadding(String formerId, String id) {
    return bare(formerId).equals(bare(id));
  }

  private static String bare(String id) {
    return id.contains("0\"") ? PADDING.matcher(id).replaceAll("$1\"") : id;
  }

  void noteWritten(String id) {
    if (!bare(id).equals(id) && written.add(id) && written.size() > MOST_REMEMBERED) {
      written.remove(written.iterator().next());
    }
  }

  void takeOver(List<Move> moves) throws SQLException {
    if (!precedence.run().foundRows()) {
      return;
    }
    List<List<Object>> merged = new ArrayList<>();
    List<List<Object>> renamed = new ArrayList<>();
    for (Move move : moves) {
      if (!written.contains(move.formerId())) {
        renamed.add(List.of(move.id(), move.formerId(), move.id()));
        // A key that its events spelled in two ways prints without padding, and had two rows.
        if (!move.formerId().contains(key.keyOf(move.row()).toString())) {
          merged.add(List.of(move.formerId(), move.id()));
        }
      }
    }
    String table = precedence.table().quoted();
    String id = precedence.table().column(ID);
    sql.execute(
        "DELETE FROM %1$s WHERE %2$s = ? AND EXISTS (SELECT 1 FROM %1$s WHERE %2$s = ?)"
            .formatted(table, id),
        merged);
    sql.execute(
        "UPDATE %1$s SET %2$s = ? WHERE %2$s = ? AND NOT EXISTS (SELECT 1 FROM %1$s WHERE %2$s = ?)"
            .formatted(table, id),
        renamed);
  }
}
