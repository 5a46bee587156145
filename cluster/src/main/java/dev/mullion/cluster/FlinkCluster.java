package dev.mullion.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A JobManager with its dashboard, and one TaskManager with four slots. */
final class FlinkCluster {
  private final FlinkSite site;
  private final Child jobManager;
  private Child taskManager;

  /** Starts both, without waiting for them. */
  FlinkCluster(Path folder, int port) throws IOException {
    this(folder, port, "");
  }

  /** A session cluster with {@code moreSettings}, as lines of its configuration. */
  FlinkCluster(Path folder, int port, String moreSettings) throws IOException {
    this(
        folder,
        port,
        moreSettings,
        List.of("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint"));
  }

  /** A cluster whose JobManager is the class and arguments in {@code entryPoint}. */
  FlinkCluster(Path folder, int port, String moreSettings, List<String> entryPoint)
      throws IOException {
    this.site =
        new FlinkSite(
            folder,
            port,
            "taskmanager.numberOfTaskSlots: 4\nheartbeat.interval: 1000\n" + moreSettings);
    jobManager = launch("jobmanager", entryPoint);
    taskManager = launchTaskManager();
  }

  void awaitStart() throws Exception {
    Wait.until(
        "Flink is up",
        () -> {
          jobManager.requireAlive();
          taskManager.requireAlive();
          return get("/overview").path("slots-total").asInt() > 0;
        });
  }

  /** The host and port, as {@code --flinkMaster} takes them. */
  String master() {
    return site.master();
  }

  Child jobManager() {
    return jobManager;
  }

  /** As {@code kill -9} of both. */
  void kill() {
    jobManager.close();
    taskManager.close();
  }

  /** Holds the configuration and the logs. */
  Path folder() {
    return site.folder();
  }

  /** As {@code kill -9}, and then starts another. */
  void replaceTaskManager() throws IOException {
    taskManager.close();
    taskManager = launchTaskManager();
  }

  JsonNode get(String path) throws IOException, InterruptedException {
    return site.get(path);
  }

  /** Calls the REST API, and returns the body of its answer. */
  String request(String method, String path, String body) throws IOException, InterruptedException {
    return site.request(method, path, body);
  }

  private Child launchTaskManager() throws IOException {
    return launch("taskmanager", FlinkSite.TASK_MANAGER);
  }

  private Child launch(String name, List<String> entryPoint) throws IOException {
    return site.launch(name, Child.java("flink"), entryPoint);
  }
}
