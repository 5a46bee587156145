package dev.mullion.sink.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Values;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.SinkExpression;
import dev.mullion.sink.spool.Spool;
import dev.mullion.sink.spool.SpooledRow;
import dev.mullion.transforms.event.Event;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code partition_by}: the folders, such as {@code day=2024-03-01/city=Oslo/}, that a row goes in.
 *
 * @param columns empty if the sink has no partitions
 */
public record Partitioning(Map<String, SinkExpression> columns, ZoneId zone)
    implements Spool.Partitioner {
  public static final String KEY = "partition_by";

  /** Hive's word for null, which Spark, Trino and DuckDB read as that. */
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Many readers pass over a folder that begins with an underscore. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,47}");

  private static final int MOST_COLUMNS = 8;

  /** What file systems allow for one name. */
  private static final int LONGEST_FOLDER = 255;

  /** Leaves room for the sink's folder and a file's name in the 1,024 bytes of a key in S3. */
  private static final int LONGEST_PATH = 640;

  private static final int HASH_DIGITS = 16;

  /** Each folder's name and the setting that gives its value. Refuses a wrong name. */
  public static Map<String, Setting> read(Settings sink) {
    Map<String, Setting> columns = new LinkedHashMap<>();
    Setting written = sink.find(KEY).orElse(null);
    if (written == null) {
      return columns;
    }
    if (written.isMapping()) {
      columns.putAll(written.settings().entries());
    } else {
      written.list().forEach(field -> columns.put(field.text(), field));
    }
    if (columns.isEmpty() || columns.size() > MOST_COLUMNS) {
      throw written.error(
          "partition_by needs 1 to %d folders, as in partition_by: {city: city}"
              .formatted(MOST_COLUMNS));
    }
    columns.forEach(
        (name, value) -> {
          if (!NAME.matcher(name).matches()) {
            throw value.error(
                "\"%s\" cannot name a folder; use up to 48 letters, digits and underscores, with a letter first, as in partition_by: {day: EXPRESSION}"
                    .formatted(name));
          }
        });
    return columns;
  }

  public static Partitioning of(Map<String, Setting> columns, Feed feed, ZoneId zone) {
    Map<String, SinkExpression> compiled = new LinkedHashMap<>();
    columns.forEach((name, value) -> compiled.put(name, SinkExpression.compile(value, feed, zone)));
    return new Partitioning(compiled, zone);
  }

  /** The row's folders, each with a slash after it. */
  @Override
  public String partitionOf(Event<Result> result) {
    if (columns.isEmpty()) {
      return SpooledRow.UNPARTITIONED;
    }
    int longest = Math.min(LONGEST_FOLDER, LONGEST_PATH / columns.size());
    StringBuilder path = new StringBuilder();
    columns.forEach(
        (name, expression) -> {
          Object value = expression.evaluate(result.value().row(), result);
          path.append(shortened(name + "=" + escaped(value), longest)).append('/');
        });
    return path.toString();
  }

  private String escaped(@Nullable Object value) {
    if (value == null) {
      return NULL;
    }
    // Equal numbers are one partition, as they are one key.
    String text =
        Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value, zone);
    return text.equals(NULL)
        ? "%5F" + NULL.substring(1)
        : URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
  }

  private static String shortened(String folder, int longest) {
    if (folder.length() <= longest) {
      return folder;
    }
    String hash =
        UUID.nameUUIDFromBytes(folder.getBytes(UTF_8))
            .toString()
            .replace("-", "")
            .substring(0, HASH_DIGITS);
    String start = folder.substring(0, longest - HASH_DIGITS - 1);
    // It must not end inside an escape, or inside a character of several.
    return start.replaceFirst("(%[89A-F].)*(%.?)?$", "") + "~" + hash;
  }
}
