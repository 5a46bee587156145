package dev.mullion.cluster.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.cluster.audit.Outlet;
import dev.mullion.cluster.audit.Outlet.Medium;
import dev.mullion.cluster.audit.Steps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.IOUtils;

/** The campaign's job: fixed steps, and sinks that depend on the seed. */
record JobFile(Path folder, List<Outlet> outlets) {
  /** The step that a crash is most apt to contradict goes to every kind of sink. */
  private static final String TO_EVERY_MEDIUM = "sessions";

  private static final List<Medium> AT_LEAST_ONCE =
      List.of(Medium.TOPIC, Medium.TABLE, Medium.FILES, Medium.HTTP);

  /** Most streams get one sink, since each costs operators in every slot. */
  static JobFile of(Path folder, long seed) {
    List<Medium> media = List.of(Medium.values());
    List<Outlet> outlets = new ArrayList<>();
    // The audit takes its word for which events were late.
    outlets.add(new Outlet("late", Medium.TOPIC_ONCE));
    media.forEach(medium -> outlets.add(new Outlet(TO_EVERY_MEDIUM, medium)));
    List<String> others = new ArrayList<>(Steps.names());
    others.remove(TO_EVERY_MEDIUM);
    others.add("rejected");
    Random random = new Random(seed);
    Collections.shuffle(others, random);
    for (int i = 0; i < others.size(); i++) {
      outlets.add(new Outlet(others.get(i), media.get(i % media.size())));
    }
    outlets.add(new Outlet("late", AT_LEAST_ONCE.get(random.nextInt(AT_LEAST_ONCE.size()))));
    return new JobFile(folder, outlets);
  }

  Path path() {
    return folder.resolve("job.yaml");
  }

  /** Where a sink of files writes. */
  Path folderOf(Outlet outlet) {
    return folder.resolve("files").resolve(outlet.name());
  }

  /** Writes the file, with {@code start} for its source. */
  void write(Rig rig, String start) throws IOException {
    StringBuilder text = new StringBuilder(IOUtils.resourceToString("/campaign-job.yaml", UTF_8));
    text.append(
        """
        params:
          start: %s
          brokers: "%s"
          database: "%s"
          password: %s
          receiver: "%s"
        sinks:
        """
            .formatted(
                start,
                rig.broker().address(),
                rig.database().url(),
                rig.password(),
                rig.receiver().url()));
    for (Outlet outlet : outlets) {
      String sink = sink(outlet.medium()).formatted(outlet.name());
      text.append("  - {from: %s, %s}\n".formatted(outlet.from(), sink));
    }
    Files.writeString(path(), text);
  }

  private static String sink(Medium medium) {
    return switch (medium) {
      case TOPIC -> "kafka: {brokers: '${brokers}', topic: %s}";
      case TOPIC_ONCE -> sink(Medium.TOPIC) + ", delivery: exactly_once";
      case TABLE -> "jdbc: {url: '${database}', password: '${password}', table: %s}";
      case FILES -> "file: files/%s";
      case FILES_ONCE -> sink(Medium.FILES) + ", delivery: exactly_once";
      case HTTP -> "http: {url: '${receiver}/%s'}";
    };
  }
}
