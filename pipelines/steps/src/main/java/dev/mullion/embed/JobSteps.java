package dev.mullion.embed;

import static java.util.Objects.requireNonNull;

import com.google.auto.value.AutoValue;
import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.job.Setting;
import dev.mullion.job.YamlFile;
import dev.mullion.jobfile.JobFile;
import dev.mullion.jobfile.JobReader;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.Step;
import dev.mullion.planner.JobPipeline;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.jspecify.annotations.Nullable;

/**
 * A job file's steps, between collections of your own.
 *
 * <pre>{@code
 * JobResults job = PCollectionTuple.of("orders", orders)
 *     .apply("Job", JobSteps.fromFile(Path.of("job.yaml")));
 * PCollection<Row> hourly = job.finals("hourly");
 * }</pre>
 *
 * <p>The input is a {@code PCollectionTuple} or a {@code PCollectionRowTuple}, whose names are
 * those that the steps read. Each collection holds Rows, Java records, or a type with a schema. The
 * job's {@code sinks} are not used, and of its {@code sources}, which it may leave out, only each
 * one's {@code time} and {@code fields}. Without {@code time}, an event's time is its element's
 * timestamp.
 *
 * <p>A bounded input is a batch, in which nothing is late. An unbounded one is judged by the
 * runner's watermark. Every event is used, filtered, or in {@link JobResults#late} or {@link
 * JobResults#rejected}, so write those two somewhere.
 *
 * <p>Applying it throws {@link IllegalArgumentException} for a mistake in the job, with its file
 * and line. Instances are immutable, and the {@code with} calls may come in any order.
 */
@AutoValue
public abstract class JobSteps extends PTransform<PInput, JobResults> {
  private static final long serialVersionUID = 1;

  abstract String file();

  abstract @Nullable String yaml();

  abstract Map<String, String> parameters();

  abstract @Nullable List<String> outputs();

  abstract Map<String, Map<String, FieldType>> fieldTypes();

  abstract @Nullable Integer shards();

  abstract Builder toBuilder();

  @AutoValue.Builder
  abstract static class Builder {
    abstract Builder file(String file);

    abstract Builder yaml(@Nullable String yaml);

    abstract Builder parameters(Map<String, String> parameters);

    abstract Builder outputs(List<String> steps);

    abstract Builder fieldTypes(Map<String, Map<String, FieldType>> types);

    abstract Builder shards(Integer shards);

    abstract JobSteps build();
  }

  JobSteps() {
    super("JobSteps");
  }

  /** The job in {@code file}, which is read when the transform is applied. */
  public static JobSteps fromFile(Path file) {
    return of(file.toString(), null);
  }

  /**
   * The job in {@code yaml}. Mistakes are reported in a file called {@code name}, and the paths of
   * tables start at that file's folder.
   */
  public static JobSteps fromYaml(String name, String yaml) {
    return of(name, yaml);
  }

  private static JobSteps of(String file, @Nullable String yaml) {
    return new AutoValue_JobSteps.Builder()
        .file(file)
        .yaml(yaml)
        .parameters(Map.of())
        .fieldTypes(Map.of())
        .build();
  }

  /** Gives {@code ${name}} its value, as {@code --set} does. */
  public JobSteps withParameter(String name, String value) {
    return toBuilder().parameters(plus(parameters(), name, value)).build();
  }

  /** Makes Rows of these steps alone, which saves the work for the others; all by default. */
  public JobSteps withOutputs(String... steps) {
    return toBuilder().outputs(Stream.of(steps).distinct().toList()).build();
  }

  /** Gives a field of a step's output this type. A row whose value does not fit is rejected. */
  public JobSteps withFieldType(String step, String field, FieldType type) {
    Map<String, FieldType> ofStep = plus(fieldTypes().getOrDefault(step, Map.of()), field, type);
    return toBuilder().fieldTypes(plus(fieldTypes(), step, ofStep)).build();
  }

  /**
   * Sets how many groups each step's keys are hashed into. It cannot change while there is state.
   */
  public JobSteps withShards(int shards) {
    return toBuilder().shards(shards).build();
  }

  private static <V> Map<String, V> plus(Map<String, V> map, String key, V value) {
    Map<String, V> more = new TreeMap<>(map);
    more.put(key, value);
    return more;
  }

  @Override
  public JobResults expand(PInput input) {
    if (!(input instanceof PCollectionTuple || input instanceof PCollectionRowTuple)
        || input.expand().isEmpty()) {
      throw new IllegalArgumentException(
          "the steps read their inputs by name, so apply them to PCollectionTuple.of(\"orders\", orders)");
    }
    Map<String, PCollection<?>> inputs = new TreeMap<>();
    input.expand().forEach((tag, values) -> inputs.put(tag.getId(), (PCollection<?>) values));
    try {
      Map<String, Schema> schemas = new HashMap<>();
      JobPlan plan = plan(inputs, schemas);
      Integer shards = shards();
      JobPipeline job =
          JobPipeline.feedingBeam(
              plan,
              input.getPipeline(),
              shards == null ? OptionalInt.empty() : OptionalInt.of(shards));
      OutputRows rows = new OutputRows(job, new PassedOnTypes(plan, schemas));
      Map<String, JobResults.StepRows> steps = new LinkedHashMap<>();
      for (String step : wantedSteps(plan)) {
        steps.put(step, rows.ofStep(step, fieldTypes().getOrDefault(step, Map.of())));
      }
      return new JobResults(steps, rows.late(), rows.rejected());
    } catch (JobException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Reads the job, and enters each input's fields in {@code schemas}. */
  private JobPlan plan(Map<String, PCollection<?>> inputs, Map<String, Schema> schemas) {
    Parameters given = new Parameters(parameters(), System::getenv);
    Path path = Path.of(file());
    String yaml = yaml();
    Setting root = yaml == null ? YamlFile.read(path, given) : YamlFile.parse(yaml, path, given);
    JobPlan plan =
        JobReader.withoutConnectors(
                JobFile.withInputs(root, path, given, List.copyOf(inputs.keySet())),
                (settings, context) -> {
                  var source =
                      new CollectionSource<>(
                          requireNonNull(inputs.get(context.name())), settings, context);
                  schemas.put(context.name(), source.undeclaredFields());
                  return source;
                })
            .checkedPlan(List.of());
    given.refuseUnused();
    for (String name : inputs.keySet()) {
      if (!plan.feedsAStep(name)) {
        throw new IllegalArgumentException(
            "no step of %s reads the input \"%s\"; name it in a step's from, or leave it out"
                .formatted(file(), name));
      }
    }
    return plan;
  }

  private List<String> wantedSteps(JobPlan plan) {
    List<String> all = plan.steps().stream().map(Step::name).toList();
    List<String> wanted = Objects.requireNonNullElse(outputs(), all);
    requireAmong(wanted, all, "steps");
    requireAmong(fieldTypes().keySet(), wanted, "outputs");
    return wanted;
  }

  private void requireAmong(Collection<String> names, List<String> known, String what) {
    for (String name : names) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(
            "\"%s\" is not one of the %s of %s, which are %s"
                .formatted(name, what, file(), String.join(", ", known)));
      }
    }
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    List<String> outputs = outputs();
    display
        .add(DisplayData.item("job", file()))
        // A parameter's value may be a secret.
        .add(DisplayData.item("parameters", parameters().keySet().toString()))
        .addIfNotNull(DisplayData.item("outputs", outputs == null ? null : outputs.toString()))
        .addIfNotNull(DisplayData.item("shards", shards()));
  }

  @Override
  public final String toString() {
    return "JobSteps(" + file() + ")";
  }
}
