package dev.mullion.format;

import dev.mullion.row.Json;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Writes rows as lines of UTF-8, without their line ends. */
public interface LineFormat extends RowEncoding {
  /** The line that must stand above rows of this layout, or null if the format has none. */
  @Nullable String header(Layout layout);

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
    public void write(Row row, LineBuffer out) {
      out.writeText(Json.text(row, zone));
    }
  }
}
