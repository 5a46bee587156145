package dev.mullion.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What outlives the processes of a Flink cluster: its configuration, its folder and its address.
 */
public final class FlinkSite {
  public static final List<String> TASK_MANAGER =
      List.of("org.apache.flink.runtime.taskexecutor.TaskManagerRunner");

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path folder;
  private final int port;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Writes the configuration. Flink's start scripts would set the memory sizes. */
  public FlinkSite(Path folder, int port, String moreSettings) throws IOException {
    this.folder = Files.createDirectories(folder).toAbsolutePath();
    this.port = port;
    String settings =
        """
        rest.address: %1$s
        rest.bind-address: %1$s
        rest.port: %2$d
        jobmanager.rpc.address: %1$s
        jobmanager.rpc.port: %3$d
        jobmanager.bind-host: %1$s
        taskmanager.host: %1$s
        taskmanager.bind-host: %1$s
        taskmanager.cpu.cores: 2
        taskmanager.memory.framework.heap.size: 128m
        taskmanager.memory.framework.off-heap.size: 128m
        taskmanager.memory.task.heap.size: 896m
        taskmanager.memory.task.off-heap.size: 128m
        taskmanager.memory.managed.size: 512m
        taskmanager.memory.network.min: 128m
        taskmanager.memory.network.max: 128m
        taskmanager.memory.jvm-metaspace.size: 512m
        taskmanager.memory.jvm-overhead.min: 256m
        taskmanager.memory.jvm-overhead.max: 256m
        metrics.fetcher.update-interval: 1000
        web.submit.enable: false
        io.tmp.dirs: %4$s
        web.tmpdir: %4$s
        """
                .formatted(Ports.HOST, port, Ports.free(), Files.createDirectories(temporary()))
            + moreSettings;
    // Flink 1.18 reads only the first, and Flink 2 only the second.
    Files.writeString(folder.resolve("flink-conf.yaml"), settings);
    Files.writeString(folder.resolve("config.yaml"), settings);
  }

  /** The host and port, as {@code --flinkMaster} takes them. */
  public String master() {
    return Ports.HOST + ":" + port;
  }

  /** Holds the configuration and the logs. */
  public Path folder() {
    return folder;
  }

  /** Starts the class and arguments in {@code entryPoint}, with {@code java} and its options. */
  public Child launch(String name, List<String> java, List<String> entryPoint) throws IOException {
    Path log = folder.resolve(name + ".log");
    List<String> command = new ArrayList<>(java);
    // A killed process leaves its temporary files, so they go where they will be deleted.
    command.addAll(List.of("-Xmx1g", "-Djava.io.tmpdir=" + temporary(), "-Dlog.file=" + log));
    command.addAll(List.of(entryPoint.get(0), "--configDir", folder.toString()));
    command.addAll(entryPoint.subList(1, entryPoint.size()));
    return new Child(command, Map.of(), log);
  }

  public JsonNode get(String path) throws IOException, InterruptedException {
    return JSON.readTree(request("GET", path, ""));
  }

  /** Calls the REST API, and returns the body of its answer. */
  public String request(String method, String path, String body)
      throws IOException, InterruptedException {
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(URI.create("http://" + master() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .timeout(Wait.LIMIT)
                .build(),
            HttpResponse.BodyHandlers.ofString(UTF_8));
    if (answer.statusCode() / 100 != 2) {
      throw new IOException(path + ": " + answer.statusCode() + " " + answer.body());
    }
    return answer.body();
  }

  /** Holds the processes' temporary files. */
  public Path temporary() {
    return folder.resolve("tmp");
  }
}
