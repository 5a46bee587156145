package dev.mullion.step;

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
    String key, List<String> beside, boolean stateful, Function<StepSettings, Operation> reader) {
  private static final List<String> COMMON = List.of("from", "where", "clock");

  private static final StepKind FILTER =
      new StepKind("where", List.of(), false, MappingStep::unchanged);

  private static final List<StepKind> ALL =
      List.of(
          stateful(
              "window",
              WindowStep::new,
              "compute",
              "fill",
              "evict",
              "early",
              "allowed_lateness",
              "panes"),
          stateful(
              "trailing",
              TrailingStep::new,
              "compute",
              "exclude_current",
              "emit",
              "allowed_lateness"),
          stateful("running", RunningStep::new, "compute", "emit", "allowed_lateness"),
          stateful("dedupe", DedupeStep::new),
          stateful("timeout", StepKind::timeout),
          stateful("top", TopStep::new),
          stateful("join", JoinStep::new),
          new StepKind("lookup", List.of("key"), false, LookupStep::new),
          new StepKind("set", List.of(), false, Setter::read),
          new StepKind("select", List.of(), false, Selector::read),
          new StepKind("explode", List.of(), false, Exploder::read));

  private static StepKind stateful(
      String key, Function<StepSettings, Operation> reader, String... beside) {
    return new StepKind(
        key, Stream.concat(Stream.of("key"), Stream.of(beside)).toList(), true, reader);
  }

  private static Operation timeout(StepSettings step) {
    Settings timeout = step.own().only("after", "start", "end");
    return timeout.has("start") || timeout.has("end")
        ? new UnansweredStep(step)
        : new SilenceStep(step);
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
    List<String> takers =
        ALL.stream().filter(kind -> kind.beside.contains(setting)).map(StepKind::key).toList();
    String needs = "needs " + (takers.size() > 1 ? "one of " : "") + String.join(", ", takers);
    return equals(FILTER)
        ? needs + " beside it; add one, or remove " + setting
        : "does not work with " + key + "; it " + needs;
  }
}
