package dev.mullion.jobfile;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds which kind of source or sink an entry asks for. */
final class ConnectorChoice {
  private ConnectorChoice() {}

  /** The one of {@code kinds} whose key {@code entry} has. */
  static <T> Map.Entry<String, T> of(String what, Settings entry, Map<String, T> kinds) {
    List<Map.Entry<String, T>> chosen =
        kinds.entrySet().stream().filter(kind -> entry.has(kind.getKey())).toList();
    if (chosen.size() > 1) {
      entry.refuse(
          chosen.get(1).getKey(),
          "cannot share a %s with %s; make it a %s of its own"
              .formatted(what, chosen.get(0).getKey(), what));
    }
    if (chosen.isEmpty()) {
      for (Setting setting : entry.entries().values()) {
        Optional<String> near = Spelling.nearest(setting.name(), kinds.keySet());
        if (near.isPresent()) {
          throw setting.error(
              "unknown key \"%s\"; did you mean \"%s\"?".formatted(setting.name(), near.get()));
        }
      }
      throw entry.error("a " + what + " needs one of: " + String.join(", ", kinds.keySet()));
    }
    return chosen.get(0);
  }
}
