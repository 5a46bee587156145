package dev.mullion.plan;

import dev.mullion.flow.Fields;
import dev.mullion.flow.Shape;
import dev.mullion.job.JobException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import dev.mullion.source.file.FileTable;
import dev.mullion.step.Step;
import dev.mullion.step.Surroundings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a job's steps, each after those that it reads from, whatever their order in the file. */
final class StepGraph implements Surroundings {
  private static final int LONGEST_CHAIN = 200;
  private static final int MOST_JOINED = 64;
  private static final int MOST_ENTRIES = 2_000;

  /**
   * How much lies behind a stream.
   *
   * @param chain the most steps between it and a source
   * @param joined how many rows were joined to make one of its own
   */
  private record Reach(int chain, int joined) {
    static final Reach OF_SOURCE = new Reach(0, 1);
  }

  private final Job job;
  private final Map<String, PlannedSource> sources;
  private final Map<String, FileTable> tables;
  private final Map<String, Step> done = new LinkedHashMap<>();
  private final Map<String, Reach> reaches = new HashMap<>();
  private final Map<String, Fields> fields = new HashMap<>();
  private final List<String> waiting = new ArrayList<>();

  private StepGraph(Job job, Map<String, PlannedSource> sources, Map<String, FileTable> tables) {
    this.job = job;
    this.sources = sources;
    this.tables = tables;
  }

  /** The job's steps by name, upstream first. */
  static Map<String, Step> read(
      Job job, Map<String, PlannedSource> sources, Map<String, FileTable> tables) {
    StepGraph graph = new StepGraph(job, sources, tables);
    job.steps().values().forEach(graph::step);
    return graph.done;
  }

  private Step step(Settings settings) {
    Step step = done.get(settings.name());
    if (step == null) {
      if (waiting.size() == LONGEST_CHAIN) {
        throw chainTooLong(settings);
      }
      refuseLongLists(settings);
      waiting.add(settings.name());
      step = new Step(settings, this);
      waiting.remove(settings.name());
      reaches.put(settings.name(), measure(step, settings));
      done.put(settings.name(), step);
    }
    return step;
  }

  private Reach measure(Step step, Settings settings) {
    List<Reach> inputs =
        step.inputs().stream().map(name -> reaches.getOrDefault(name, Reach.OF_SOURCE)).toList();
    int chain = 1 + inputs.stream().mapToInt(Reach::chain).max().orElse(0);
    if (chain > LONGEST_CHAIN) {
      throw chainTooLong(settings);
    }
    int joined =
        step.shape().fields() instanceof Fields.Exact
            ? 1
            : inputs.stream().mapToInt(Reach::joined).sum();
    if (joined > MOST_JOINED) {
      throw settings.error(
          "a row may be joined from at most %d others, and those of %s are from %d; select the fields that you need between the joins"
              .formatted(MOST_JOINED, step.name(), joined));
    }
    return new Reach(chain, joined);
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
        step.find("trailing").map(StepGraph::sizeOf).orElse(1)
            * step.find("compute").map(StepGraph::sizeOf).orElse(1);
    if (computed > MOST_ENTRIES) {
      throw step.error(
          "a step may compute at most 2,000 fields, and %s has %d over all its ranges; share them among several steps"
              .formatted(step.name(), computed));
    }
  }

  private static int sizeOf(Setting setting) {
    return setting.isMapping() ? setting.settings().entries().size() : setting.list().size();
  }

  @Override
  public ZoneId zone() {
    return job.zone();
  }

  @Override
  public Shape shapeOf(Setting reference) {
    String name = reference.text();
    PlannedSource source = sources.get(name);
    if (source != null) {
      return source.shape();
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
    Shape shape = step(settings).shape();
    return shape.withFields(
        fields.computeIfAbsent(name, absent -> new RememberedFields(shape.fields())));
  }

  private String whyNot(String name) {
    if (name.equals(Job.REJECTED) || name.equals(Job.LATE) || name.endsWith(Job.lateOf(""))) {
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

  @Override
  public FileTable table(Setting reference) {
    FileTable table = tables.get(reference.text());
    if (table == null) {
      throw reference.invalid(
          "is not under the job's tables; " + Spelling.suggest(reference.text(), tables.keySet()));
    }
    return table;
  }
}
