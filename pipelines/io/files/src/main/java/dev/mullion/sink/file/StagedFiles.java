package dev.mullion.sink.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files of a finite output as they are put together on this machine. */
final class StagedFiles {
  /** More would be a mistake, such as partitions by an id, and no reader could list them. */
  private static final int MOST_FILES = 100_000;

  private final Path folder;
  private final OutputNames names;
  private final Map<String, Path> byName = new LinkedHashMap<>();

  StagedFiles(Path folder, OutputNames names) {
    this.folder = folder;
    this.names = names;
  }

  boolean isPartitioned() {
    return names.isPartitioned();
  }

  /** One path for each shard of the partition, which are the same if it is asked for again. */
  List<Path> of(String partition) throws IOException {
    List<Path> paths = new ArrayList<>();
    for (String name : names.in(partition)) {
      Path next = folder.resolve("part-" + byName.size());
      paths.add(byName.computeIfAbsent(name, absent -> next));
    }
    if (byName.size() > MOST_FILES) {
      throw new IOException(
          "partition_by makes more than 100,000 files; partition by something with fewer values, such as a day");
    }
    return paths;
  }

  /** Each file by its name in the output. */
  Map<String, Path> byName() {
    return byName;
  }
}
