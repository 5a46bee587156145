package dev.mullion.cli;

import dev.mullion.init.FirstJob;
import dev.mullion.init.InitRequest;
import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code mullion init}. */
@Command(
    name = "init",
    description = "Looks at a file or a topic, and prints a job that runs on it.",
    footer = {
      "%nExamples:",
      "  mullion init orders.csv > job.yaml",
      "  mullion init orders.csv --with time=shipped_at",
      "  mullion init orders --brokers localhost:9092 --registry http://localhost:8081"
    })
final class InitCommand implements Runnable, HidesSecrets {
  @CommandLine.Parameters(
      index = "0",
      paramLabel = "FILE_OR_TOPIC",
      description = "A file, a glob in quotes or, with --brokers, a topic.")
  private String name = "";

  @Option(names = "--brokers", paramLabel = "HOST:PORT", description = "The topic's brokers.")
  private @Nullable String brokers;

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "The Schema Registry of a topic in Avro or Protobuf.")
  private @Nullable String registry;

  @Option(
      names = "--with",
      paramLabel = "KEY=VALUE",
      description = "Gives the source a setting, such as time or encoding, in place of a guess.")
  private final Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      description = "Gives the Kafka client a property.")
  private final Map<String, String> properties = new LinkedHashMap<>();

  @Option(
      names = "--s3",
      paramLabel = "KEY=VALUE",
      description = "Gives the endpoint or the region of an s3:// path.")
  private final Map<String, String> s3 = new LinkedHashMap<>();

  private final Parameters parameters = new Parameters(Map.of(), System::getenv);

  @Override
  public void run() {
    if (brokers == null && (registry != null || !properties.isEmpty())) {
      throw new JobException("--registry and --property are for a topic; add --brokers HOST:PORT");
    }
    if (registry != null) {
      settings.put("registry", registry);
    }
    System.out.print(
        FirstJob.of(new InitRequest(name, brokers, properties, s3, settings), parameters));
  }

  @Override
  public String redact(String text) {
    return parameters.redactor().scrub(text);
  }
}
