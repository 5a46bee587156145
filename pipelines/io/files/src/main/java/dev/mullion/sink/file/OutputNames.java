package dev.mullion.sink.file;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The names of a finite sink's files within their folder: {@code totals.csv}, {@code
 * totals-00001-of-00004.csv}, or {@code day=2024-03-01/part-mullion-1.csv}.
 *
 * <p>A name alone shows whether a file is the sink's own, so no list of them can be lost. A
 * partition's file says how deep it lies, which tells it from that of a sink in an inner folder.
 *
 * @param depth the number of partition folders
 */
record OutputNames(String stem, String extension, @Nullable Integer shards, int depth) {
  private static final Pattern EXTENSION = Pattern.compile("(?i)(?<=.)(\\.[^.]+)?(\\.gz)?$");
  private static final String PARTITION_STEM = "part-mullion-";
  private static final String SHARD = "-\\d{5}-of-\\d{5}";

  static OutputNames ofFile(String name, @Nullable Integer shards) {
    String stem = EXTENSION.matcher(name).replaceFirst("");
    return new OutputNames(stem, name.substring(stem.length()), shards, 0);
  }

  static OutputNames ofPartitions(int depth, String extension, @Nullable Integer shards) {
    return new OutputNames(PARTITION_STEM + depth, extension, shards, depth);
  }

  boolean isPartitioned() {
    return depth > 0;
  }

  List<String> in(String partition) {
    if (shards == null) {
      return List.of(partition + stem + extension);
    }
    return IntStream.range(0, shards)
        .mapToObj(
            part ->
                partition
                    + stem
                    + String.format(Locale.ROOT, "-%05d-of-%05d", part, shards)
                    + extension)
        .toList();
  }

  /** Whether another run may have left files that a glob would read with this run's. */
  boolean mayHaveStale() {
    return isPartitioned() || shards != null;
  }

  /** What the path of every such file begins with. */
  String commonPrefix() {
    return isPartitioned() ? "" : stem + "-";
  }

  /** Whether this sink wrote {@code relative}, perhaps with other partitions or shards. */
  boolean isOwn(String relative) {
    if (!isPartitioned()) {
      return relative.matches(Pattern.quote(stem) + SHARD + Pattern.quote(extension));
    }
    String[] parts = relative.split("/", -1);
    int folders = parts.length - 1;
    return folders > 0
        && Arrays.stream(parts, 0, folders).allMatch(OutputNames::isPartition)
        && parts[folders].matches(
            PARTITION_STEM + folders + "(" + SHARD + ")?" + Pattern.quote(extension));
  }

  static boolean isPartition(String folder) {
    return folder.matches("\\w+=.*");
  }
}
