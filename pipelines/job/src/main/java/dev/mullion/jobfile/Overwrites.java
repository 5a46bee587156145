package dev.mullion.jobfile;

import dev.mullion.job.JobException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Refuses a sink that would write over one of the job's inputs, or over another sink's output. */
final class Overwrites {
  private Overwrites() {}

  static void refuse(List<Path> inputs, List<SinkDraft> sinks, List<Path> reports) {
    Map<Path, String> taken = new HashMap<>();
    inputs.forEach(input -> taken.put(real(input), "the job reads"));
    for (SinkDraft sink : sinks) {
      for (Path output : sink.sink().outputs()) {
        String user = taken.putIfAbsent(real(output), "a sink writes already");
        if (user != null) {
          throw sink.settings()
              .error(
                  "this sink would overwrite %s, which %s; choose another path"
                      .formatted(output, user));
        }
      }
    }
    for (Path report : reports) {
      String user = taken.putIfAbsent(real(report), "is written already");
      if (user != null || Files.isDirectory(report)) {
        throw new JobException(
            "cannot write %s, which %s; choose another path"
                .formatted(report, user != null ? user : "is a folder"));
      }
    }
  }

  /** One spelling for each file, through links, whether or not it exists yet. */
  private static Path real(Path path) {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    if (parent != null && !Files.exists(absolute)) {
      return real(parent).resolve(absolute.getFileName()).normalize();
    }
    try {
      return absolute.toRealPath();
    } catch (IOException e) {
      // A pipe, such as /dev/stdin, exists but has no real path.
      return absolute.normalize();
    }
  }
}
