package dev.mullion.format;

import dev.mullion.row.Json;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Writes rows as lines of output, without their line ends. Threads may share a format. */
public interface LineFormat extends Serializable {
  /** The line that must stand above rows of this layout, or null if the format has none. */
  @Nullable String header(Layout layout);

  String line(Row row);

  static LineFormat jsonLines(ZoneId zone) {
    return new JsonLines(zone);
  }

  /** One JSON object a line. */
  record JsonLines(ZoneId zone) implements LineFormat {
    @Override
    public @Nullable String header(Layout layout) {
      return null;
    }

    @Override
    public String line(Row row) {
      return Json.text(row, zone);
    }
  }
}
