package dev.mullion.jobfile;

import dev.mullion.job.JobException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import dev.mullion.plan.JobPlan;
import dev.mullion.source.file.FileTable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a step may ask of its job. It reads each step after those that it reads from, whatever their
 * order in the file.
 */
final class PlanContext {
  private static final int LONGEST_CHAIN = 200;
  private static final int MOST_JOINED = 64;
  private static final int MOST_ROUTES = 4_096;
  private static final int MOST_ENTRIES = 2_000;

  /**
   * How much lies behind a stream.
   *
   * @param chain the most steps between it and a source
   * @param joined how many rows were joined to make one of its own
   * @param routes by how many ways its fields come from the steps and sources that make them
   */
  private record Reach(int chain, int joined, int routes) {
    static final Reach OF_SOURCE = new Reach(0, 1, 1);
  }

  private final JobFile job;
  private final Map<String, StreamDraft> sources;
  private final Map<String, FileTable> tables;
  private final Map<String, StepDraft> done = new LinkedHashMap<>();
  private final Map<String, Reach> reaches = new HashMap<>();
  private final List<String> waiting = new ArrayList<>();

  PlanContext(JobFile job, Map<String, StreamDraft> sources, Map<String, FileTable> tables) {
    this.job = job;
    this.sources = new LinkedHashMap<>(sources);
    this.tables = tables;
  }

  /** The job's steps, upstream first. */
  List<StepDraft> readSteps() {
    job.steps().values().forEach(this::step);
    return List.copyOf(done.values());
  }

  private StepDraft step(Settings settings) {
    StepDraft step = done.get(settings.name());
    if (step == null) {
      if (waiting.size() == LONGEST_CHAIN) {
        throw chainTooLong(settings);
      }
      refuseLongLists(settings);
      waiting.add(settings.name());
      step = new StepDraft(settings, this);
      waiting.remove(settings.name());
      reaches.put(settings.name(), measure(step, settings));
      done.put(settings.name(), step);
    }
    return step;
  }

  private List<Reach> reachesOf(List<String> streams) {
    return streams.stream().map(name -> reaches.getOrDefault(name, Reach.OF_SOURCE)).toList();
  }

  private Reach measure(StepDraft step, Settings settings) {
    List<Reach> from = reachesOf(step.from());
    List<Reach> others = reachesOf(step.otherInputs());
    List<Reach> inputs = Stream.concat(from.stream(), others.stream()).toList();
    int chain = 1 + inputs.stream().mapToInt(Reach::chain).max().orElse(0);
    if (chain > LONGEST_CHAIN) {
      throw chainTooLong(settings);
    }
    if (step.replacesFields()) {
      return new Reach(chain, 1, 1);
    }
    int joined =
        from.stream().mapToInt(Reach::joined).max().orElseThrow()
            + others.stream().mapToInt(Reach::joined).sum();
    if (joined > MOST_JOINED) {
      throw settings.error(
          "a row may be joined from at most %d others, and those of %s are from %d; select the fields that you need between the joins"
              .formatted(MOST_JOINED, step.name(), joined));
    }
    int routes = inputs.stream().mapToInt(Reach::routes).sum();
    if (routes > MOST_ROUTES) {
      throw settings.error(
          "rows may reach a step by at most 4,096 routes, and those of %s come by %d; select the fields that you need after each list in from"
              .formatted(step.name(), routes));
    }
    return new Reach(chain, joined, routes);
  }

  private static JobException chainTooLong(Settings step) {
    return step.error(
        "a chain may have at most %d steps, and the one through %s has more; one step can set many fields, and join conditions with AND"
            .formatted(LONGEST_CHAIN, step.name()));
  }

  private static void refuseLongLists(Settings step) {
    for (Setting setting : step.entries().values()) {
      if (sizeOf(setting) > MOST_ENTRIES) {
        throw setting.error(
            "%s may have at most 2,000 entries, not %d; share them among several steps"
                .formatted(setting.name(), sizeOf(setting)));
      }
    }
    int computed =
        step.find("trailing").map(PlanContext::sizeOf).orElse(1)
            * step.find("compute").map(PlanContext::sizeOf).orElse(1);
    if (computed > MOST_ENTRIES) {
      throw step.error(
          "a step may compute at most 2,000 fields, and %s has %d over all its ranges; share them among several steps"
              .formatted(step.name(), computed));
    }
  }

  private static int sizeOf(Setting setting) {
    return setting.isMapping() ? setting.settings().entries().size() : setting.list().size();
  }

  ZoneId zone() {
    return job.zone();
  }

  /** The rows of the source or step that {@code reference} names. Refuses an unknown name. */
  StreamDraft streamNamedBy(Setting reference) {
    String name = reference.text();
    StreamDraft source = sources.get(name);
    if (source != null) {
      return source;
    }
    Settings settings = job.steps().get(name);
    if (settings == null) {
      throw reference.invalid(whyNot(name));
    }
    if (waiting.contains(name)) {
      List<String> circle = new ArrayList<>(waiting.subList(waiting.indexOf(name), waiting.size()));
      circle.add(name);
      throw reference.invalid(
          "makes a circle (" + String.join(" reads ", circle) + "); start from a source");
    }
    return step(settings).stream();
  }

  private String whyNot(String name) {
    if (JobPlan.isSideStream(name)) {
      return "can be read only by a sink; a step reads a source or another step";
    }
    if (tables.containsKey(name)) {
      return "is a table, which has no times; read it with lookup: {table: " + name + "}";
    }
    List<String> known = new ArrayList<>(sources.keySet());
    known.addAll(job.steps().keySet());
    known.removeAll(waiting);
    return "is not a source or a step; " + Spelling.suggest(name, known);
  }

  /** The table that {@code reference} names. Refuses an unknown name. */
  FileTable tableNamedBy(Setting reference) {
    FileTable table = tables.get(reference.text());
    if (table == null) {
      throw reference.invalid(
          "is not under the job's tables; " + Spelling.suggest(reference.text(), tables.keySet()));
    }
    return table;
  }
}
