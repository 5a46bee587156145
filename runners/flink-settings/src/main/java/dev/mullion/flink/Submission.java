package dev.mullion.flink;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.util.construction.resources.PipelineResources;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.jspecify.annotations.Nullable;

/**
 * The environment into which Beam translates a pipeline.
 *
 * <p>Left to make its own, Beam takes Flink's keys only from a folder, ignores them under {@code
 * flink run}, and keeps the job's client to itself. With the master {@code [auto]} it asks Flink
 * for the environment of the current context, and that is where this one steps in.
 */
final class Submission extends StreamExecutionEnvironment {
  private final FlinkPipelineOptions options;
  private final Map<String, Map<String, String>> steps;
  private final StateGuard.@Nullable Launch launch;
  private final GraphEdit edit;

  /** Empty if the job has no savepoint, or this machine could not read it. */
  private final OptionalInt savedKeyGroups;

  /** The environment of {@code flink run}, which alone knows how to deploy to its target. */
  private final @Nullable StreamExecutionEnvironment context;

  private @Nullable JobClient client;

  private Submission(
      Configuration keys,
      FlinkPipelineOptions options,
      Map<String, Map<String, String>> steps,
      StateGuard.@Nullable Launch launch,
      GraphEdit edit,
      OptionalInt savedKeyGroups,
      @Nullable StreamExecutionEnvironment context) {
    super(keys, Thread.currentThread().getContextClassLoader());
    this.options = options;
    this.steps = steps;
    this.launch = launch;
    this.edit = edit;
    this.savedKeyGroups = savedKeyGroups;
    this.context = context;
  }

  /** Synchronized, because Flink keeps the context in a static field. */
  static synchronized FlinkJob submit(
      Pipeline pipeline,
      FlinkPipelineOptions options,
      Target target,
      Configuration configuration,
      Map<String, Map<String, String>> steps,
      StateGuard.@Nullable Launch launch,
      GraphEdit edit,
      OptionalInt savedKeyGroups) {
    Configuration keys = new Configuration(configuration);
    StreamExecutionEnvironment context = null;
    switch (target.place()) {
      case EMBEDDED -> {
        keys.set(DeploymentOptions.TARGET, "local");
        keys.set(DeploymentOptions.ATTACHED, true);
      }
      case MASTER -> aimAtMaster(keys, options);
      case FLINK_RUN -> {
        context = getExecutionEnvironment(keys);
        keys = new Configuration((Configuration) context.getConfiguration());
      }
    }

    Submission submission =
        new Submission(keys, options, steps, launch, edit, savedKeyGroups, context);
    JobClient client = submission.start(pipeline);
    URI address = target.isEmbedded() ? embeddedAddress(client) : Target.restAddress(keys);
    return new FlinkJob(client, new FlinkRest(address), target.isAttached(options));
  }

  private JobClient start(Pipeline pipeline) {
    String master = options.getFlinkMaster();
    boolean attached = options.getAttachedMode();
    options.setFlinkMaster(FlinkPipelineOptions.AUTO);
    options.setAttachedMode(false);
    initializeContextEnvironment(ignored -> this);
    try {
      pipeline.run();
      return Objects.requireNonNull(client);
    } catch (RuntimeException e) {
      throw StateGuard.refusalIn(e).orElse(e);
    } finally {
      if (context == null) {
        resetContextEnvironment();
      } else {
        initializeContextEnvironment(ignored -> context);
      }
      options.setFlinkMaster(master);
      options.setAttachedMode(attached);
    }
  }

  @Override
  public JobClient executeAsync(String jobName) throws Exception {
    StreamGraph draft = getStreamGraph(false);
    int keyGroups = savedKeyGroups.orElse(ShardPlacement.keyGroupsFor(draft));
    if (keyGroups != ShardPlacement.BY_NUMBER && getMaxParallelism() <= 0) {
      setMaxParallelism(keyGroups);
    }
    if (options.isStreaming()) {
      StateManifest manifest =
          StateManifest.of(steps, launch == null ? null : launch.describeRun(), draft, keyGroups);
      new StateGuard(manifest, launch, options.getAllowNonRestoredState()).addTo(this);
    }
    StreamGraph graph = getStreamGraph();
    ShardPlacement.applyTo(graph, keyGroups);
    NativeSending.applyTo(graph, options);
    ShortBundles.applyTo(graph, options);
    HoldOperator.applyTo(graph);
    edit.applyTo(graph);
    graph.setJobName(jobName);
    client = context == null ? executeAsync(graph) : context.executeAsync(graph);
    return client;
  }

  /** Adds what sends a job to the cluster at the address in {@code keys}. */
  static void aimAtMaster(Configuration keys, FlinkPipelineOptions options) {
    keys.set(DeploymentOptions.TARGET, "remote");
    keys.set(DeploymentOptions.ATTACHED, options.getAttachedMode());
    keys.set(PipelineOptions.JARS, jars(options));
  }

  private static List<String> jars(FlinkPipelineOptions options) {
    PipelineResources.prepareFilesForStaging(options);
    return options.getFilesToStage().stream().map(jar -> Path.of(jar).toUri().toString()).toList();
  }

  /** Embedded Flink listens on a port of the system's choosing, which its client does not tell. */
  private static URI embeddedAddress(JobClient client) {
    try {
      return ((MiniCluster) FieldUtils.readField(client, "miniCluster", true))
          .getRestAddress()
          .join();
    } catch (IllegalStateException shutDown) {
      // The job has ended already, so nothing will be asked, and its own outcome is what matters.
      return URI.create("http://127.0.0.1:0");
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
