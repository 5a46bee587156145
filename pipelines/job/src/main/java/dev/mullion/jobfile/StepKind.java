package dev.mullion.jobfile;

import dev.mullion.job.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A kind of step.
 *
 * @param key the key that chooses it
 * @param beside the other keys that it takes, besides those that every step does
 * @param stateful whether it keeps state, and so has a stream of late events
 */
record StepKind(
    String key,
    List<String> beside,
    boolean stateful,
    Function<StepSettings, OperationDraft> reader) {
  private static final List<String> COMMON = List.of("from", "where", "clock");

  private static final StepKind FILTER =
      new StepKind("where", List.of(), false, RowStepReader::passOn);

  private static final List<StepKind> ALL =
      List.of(
          stateful(
              "window",
              WindowReader::read,
              "compute",
              "fill",
              "evict",
              "early",
              "allowed_lateness",
              "panes"),
          stateful(
              "trailing",
              PerEventReader::trailing,
              "compute",
              "exclude_current",
              "emit",
              "allowed_lateness"),
          stateful("running", PerEventReader::running, "compute", "emit", "allowed_lateness"),
          stateful("dedupe", DedupeReader::read),
          stateful("timeout", TimeoutReader::read),
          stateful("top", TopReader::read),
          stateful("join", JoinReader::read),
          stateful("match", MatchReader::read, "compute"),
          stateful("alert", AlertReader::read),
          new StepKind("lookup", List.of("key"), false, LookupReader::read),
          new StepKind("set", List.of(), false, RowStepReader::set),
          new StepKind("select", List.of(), false, RowStepReader::select),
          new StepKind("explode", List.of(), false, RowStepReader::explode));

  private static StepKind stateful(
      String key, Function<StepSettings, OperationDraft> reader, String... beside) {
    return new StepKind(
        key, Stream.concat(Stream.of("key", "having"), Stream.of(beside)).toList(), true, reader);
  }

  /**
   * The kind that {@code step} chooses. Refuses keys that are unknown, or that it does not take.
   */
  static StepKind of(Settings step) {
    List<String> known = new ArrayList<>(COMMON);
    ALL.forEach(kind -> known.add(kind.key));
    ALL.forEach(kind -> known.addAll(kind.beside));
    step.only(known);

    List<StepKind> chosen = ALL.stream().filter(kind -> step.has(kind.key)).toList();
    if (chosen.size() > 1) {
      step.refuse(
          chosen.get(1).key,
          "cannot share a step with %s: a step has one operation; move it to a step of its own"
              .formatted(chosen.get(0).key));
    }
    StepKind kind = chosen.isEmpty() ? FILTER : chosen.get(0);
    for (String key : step.entries().keySet()) {
      if (!key.equals(kind.key) && !COMMON.contains(key) && !kind.beside.contains(key)) {
        step.refuse(key, kind.whyNot(key));
      }
    }
    return kind;
  }

  private String whyNot(String setting) {
    if (stateful && setting.equals("allowed_lateness")) {
      return "does not work with %s, which cannot correct a row; to wait longer for events, raise the source's lag"
          .formatted(key);
    }
    if (setting.equals("having")) {
      return "filters the results of a step that keeps state, such as a window, and this one keeps none; use where, here or in a step after it";
    }
    List<String> takers =
        ALL.stream().filter(kind -> kind.beside.contains(setting)).map(StepKind::key).toList();
    String needs = "needs " + (takers.size() > 1 ? "one of " : "") + String.join(", ", takers);
    return equals(FILTER)
        ? needs + " beside it; add one, or remove " + setting
        : "does not work with " + key + "; it " + needs;
  }
}
