package dev.mullion.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.junit.rules.TestWatcher;
import org.junit.runner.Description;

/**
 * One test's job, started as a user would start it. In its file {@code ${name}} is a name of the
 * test's own, {@code ${brokers}}, {@code ${s3}} and {@code ${database}} are the shared servers, and
 * {@code ${env:SECRET}} is their password.
 */
public final class Job extends TestWatcher {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String FREQUENT_CHECKPOINTS = "--checkpointingInterval=3000";

  private final List<Child> started = new ArrayList<>();
  private final List<String> parameters = new ArrayList<>();
  private String name;
  private Path folder;
  private String id;

  /** Gives the test's folder and topics this name, and makes the topic of that name. */
  Job named(String newName, int partitions) throws Exception {
    name = newName;
    folder = Files.createDirectories(Servers.FOLDER.resolve("jobs").resolve(name));
    Servers.broker().create(name, partitions);
    return this;
  }

  /** Writes the job file. */
  Job define(String yaml) throws Exception {
    Files.writeString(folder.resolve("job.yaml"), yaml);
    parameters.clear();
    if (yaml.contains("${name}")) {
      parameters.addAll(List.of("--set", "name=" + name));
    }
    if (yaml.contains("${brokers}")) {
      parameters.addAll(List.of("--set", "brokers=" + Servers.broker().address()));
    }
    if (yaml.contains("${s3}")) {
      parameters.addAll(List.of("--set", "s3=" + Servers.s3().endpoint()));
    }
    if (yaml.contains("${database}")) {
      parameters.addAll(List.of("--set", "database=" + Servers.postgres().url()));
    }
    return this;
  }

  String name() {
    return name;
  }

  Path folder() {
    return folder;
  }

  String id() {
    return id;
  }

  /** {@code bin/mullion run}. */
  Child run(String... options) throws IOException {
    return start(new ArrayList<>(List.of(Child.HOME.resolve("bin/mullion").toString())), options);
  }

  /** {@code bin/mullion run} on embedded Flink, with a folder for its checkpoints. */
  Child runEmbedded(String... options) throws IOException {
    List<String> all = new ArrayList<>(List.of(options));
    all.addAll(
        List.of(
            "--runner=FlinkRunner",
            "--parallelism=1",
            "--checkpointingInterval=1000",
            storageOption()));
    return run(all.toArray(String[]::new));
  }

  /** {@code bin/mullion run}, detached, against the cluster. */
  Child runOnCluster(String... options) throws Exception {
    List<String> all = new ArrayList<>(List.of(options));
    if (all.stream().noneMatch(option -> option.startsWith("--stateBackendStoragePath"))) {
      all.add(storageOption());
    }
    if (all.stream().noneMatch(option -> option.startsWith("--checkpointingInterval"))) {
      all.add(FREQUENT_CHECKPOINTS);
    }
    all.addAll(
        List.of(
            "--runner=FlinkRunner",
            "--flinkMaster=" + Servers.flink().master(),
            "--attachedMode=false"));
    return run(all.toArray(String[]::new));
  }

  void submit(String... options) throws Exception {
    accept(runOnCluster(options));
  }

  /** {@code flink run -d}, with Flink's own options and the job jar. */
  void submitByFlinkRun(String... flinkOptions) throws Exception {
    List<String> command =
        Child.java("flink", "org.apache.flink.client.cli.CliFrontend", "run", "-d");
    command.addAll(List.of(flinkOptions));
    command.add(Child.HOME.resolve("runners/flink/target/mullion-job.jar").toString());
    accept(start(command, storageOption(), FREQUENT_CHECKPOINTS));
  }

  /** Waits for a checkpoint that begins after this call. */
  void awaitCheckpoint() throws Exception {
    long now = System.currentTimeMillis();
    Wait.until(
        "a checkpoint is complete",
        () -> {
          requireAlive();
          return checkpoints().at("/latest/completed/trigger_timestamp").asLong() > now;
        });
  }

  /** Waits until a checkpoint holds {@code offset}, as the group with the test's name is told. */
  void awaitOffset(long offset) throws Exception {
    try (Admin admin = Servers.broker().admin()) {
      Wait.until(
          "a checkpoint holds the offset " + offset,
          () -> {
            requireAlive();
            return admin
                .listConsumerGroupOffsets(name)
                .partitionsToOffsetAndMetadata()
                .get()
                .values()
                .stream()
                .anyMatch(committed -> committed.offset() == offset);
          });
    }
  }

  /** How many times the job has gone back to a checkpoint or savepoint. */
  int restores() throws Exception {
    return checkpoints().at("/counts/restored").asInt();
  }

  /** Stops the job with a savepoint under {@code parent}, and returns that. */
  String stop(Path parent) throws Exception {
    FlinkCluster flink = Servers.flink();
    String request = JSON.writeValueAsString(Map.of("targetDirectory", "file://" + parent));
    // Flink gives up a savepoint if an idle task happens to finish during it.
    JsonNode outcome = JSON.missingNode();
    for (int attempt = 0; attempt < 3 && !outcome.has("location"); attempt++) {
      awaitCheckpoint();
      JsonNode trigger = JSON.readTree(flink.request("POST", "/jobs/" + id + "/stop", request));
      String path = "/jobs/" + id + "/savepoints/" + trigger.path("request-id").asText();
      Wait.until("the savepoint is taken", () -> flink.get(path).hasNonNull("operation"));
      outcome = flink.get(path).path("operation");
    }
    assertThat(outcome.toString(), outcome.has("location"), is(true));
    id = null;
    return outcome.path("location").asText();
  }

  /** Asks until the job has ended, since Flink may answer with an error while a job is ending. */
  void cancel() throws Exception {
    if (id == null) {
      return;
    }
    Wait.until(
        "the job has ended",
        () -> {
          String state = state();
          boolean ended = List.of("FAILED", "FINISHED", "CANCELED").contains(state);
          if (!ended && !state.equals("CANCELLING")) {
            Servers.flink().request("PATCH", "/jobs/" + id, "");
          }
          return ended;
        });
  }

  /** Throws if the job has failed, so that nobody waits for its results in vain. */
  void requireAlive() throws Exception {
    if (id == null) {
      started.get(started.size() - 1).requireAlive();
    } else if (state().equals("FAILED")) {
      throw new AssertionError(
          "the job failed: " + Servers.flink().get("/jobs/" + id + "/exceptions"));
    }
  }

  @Override
  protected void finished(Description test) {
    started.forEach(Child::close);
    try {
      cancel();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private String storageOption() {
    return "--stateBackendStoragePath=" + folder.resolve("checkpoints");
  }

  private Child start(List<String> command, String... options) throws IOException {
    command.addAll(List.of("run", folder.resolve("job.yaml").toString()));
    command.addAll(parameters);
    command.addAll(List.of(options));
    Map<String, String> environment = new HashMap<>();
    environment.put("SECRET", Servers.SECRET);
    environment.put("MULLION_OPTS", "-XX:TieredStopAtLevel=1 -Xmx1g");
    if (command.contains("org.apache.flink.client.cli.CliFrontend")) {
      environment.put("FLINK_CONF_DIR", Servers.FOLDER.resolve("flink").toString());
    }
    Child child = new Child(command, environment, folder.resolve("run-" + started.size() + ".log"));
    started.add(child);
    return child;
  }

  private void accept(Child submission) throws Exception {
    String output = submission.succeed();
    Matcher job = Pattern.compile("Flink job (\\p{XDigit}{32})").matcher(output);
    assertThat(output, job.find(), is(true));
    id = job.group(1);
  }

  private String state() throws Exception {
    return Servers.flink().get("/jobs/" + id + "/status").path("status").asText();
  }

  private JsonNode checkpoints() throws Exception {
    return Servers.flink().get("/jobs/" + id + "/checkpoints");
  }
}
