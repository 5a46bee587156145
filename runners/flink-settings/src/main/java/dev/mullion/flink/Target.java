package dev.mullion.flink;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Where a job is to run, and what its user has already configured.
 *
 * @param given the settings that came with the job
 * @param inherited the settings that hold where the job does not say otherwise
 */
record Target(Place place, Configuration given, Configuration inherited) {
  enum Place {
    /** In this process. */
    EMBEDDED,
    /** On the cluster that {@code --flinkMaster} names. */
    MASTER,
    /** Wherever the {@code flink run} that started this program points. */
    FLINK_RUN
  }

  static Place placeOf(FlinkPipelineOptions options) {
    return switch (options.getFlinkMaster().trim()) {
      case "[local]" -> Place.EMBEDDED;
      case FlinkPipelineOptions.AUTO ->
          StreamExecutionEnvironment.getExecutionEnvironment() instanceof LocalStreamEnvironment
              ? Place.EMBEDDED
              : Place.FLINK_RUN;
      default -> Place.MASTER;
    };
  }

  static Target of(FlinkPipelineOptions options) {
    String folder = options.getFlinkConfDir();
    Place place = placeOf(options);
    if (place == Place.FLINK_RUN) {
      // Flink's client has read FLINK_CONF_DIR, and has put its own arguments on top.
      return new Target(
          place,
          folder == null ? new Configuration() : GlobalConfiguration.loadConfiguration(folder),
          (Configuration) StreamExecutionEnvironment.getExecutionEnvironment().getConfiguration());
    }
    Configuration given =
        folder == null
            ? GlobalConfiguration.loadConfiguration()
            : GlobalConfiguration.loadConfiguration(folder);
    if (place == Place.EMBEDDED) {
      return new Target(place, given, new Configuration());
    }
    URI master = address(options.getFlinkMaster(), given);
    given.set(RestOptions.ADDRESS, master.getHost());
    given.set(RestOptions.PORT, master.getPort());
    return new Target(place, given, Configuration.fromMap(settingsAt(master)));
  }

  boolean isEmbedded() {
    return place == Place.EMBEDDED;
  }

  /** Whether it is a standing cluster, whose REST API answers plain HTTP at {@link #address}. */
  boolean isPlainSession() {
    return place == Place.MASTER
        || (place == Place.FLINK_RUN
            && "remote".equals(inherited.get(DeploymentOptions.TARGET))
            && !SecurityOptions.isRestSSLEnabled(inherited));
  }

  URI address() {
    return restAddress(given.contains(RestOptions.ADDRESS) ? given : inherited);
  }

  static URI restAddress(Configuration keys) {
    String host = Optional.ofNullable(keys.get(RestOptions.ADDRESS)).orElse("localhost");
    return URI.create("http://" + host + ":" + keys.get(RestOptions.PORT));
  }

  /** Whether the client waits for the job to end. */
  boolean isAttached(FlinkPipelineOptions options) {
    return switch (place) {
      case EMBEDDED -> true;
      case MASTER -> options.getAttachedMode();
      case FLINK_RUN -> options.getAttachedMode() && inherited.get(DeploymentOptions.ATTACHED);
    };
  }

  private static URI address(String master, Configuration given) {
    String mistake = "--flinkMaster must be host:port, but is \"" + master + "\"";
    URI address;
    try {
      address = URI.create(master.contains("://") ? master.trim() : "http://" + master.trim());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(mistake, e);
    }
    if (address.getHost() == null) {
      throw new IllegalArgumentException(mistake);
    }
    int port = address.getPort() < 0 ? given.get(RestOptions.PORT) : address.getPort();
    return URI.create(address.getScheme() + "://" + address.getHost() + ":" + port);
  }

  private static Map<String, String> settingsAt(URI master) {
    try {
      FlinkRest rest = new FlinkRest(master);
      String theirs = release(rest.version());
      String ours = release(EnvironmentInformation.getVersion());
      if (!theirs.equals(ours)) {
        throw new IllegalArgumentException(
            "the cluster at %s runs Flink %s, but this build is for Flink %s; use the build for %s"
                .formatted(master.getAuthority(), theirs, ours, theirs));
      }
      return rest.settings();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "no Flink cluster answers at %s (%s); --flinkMaster takes the address of its dashboard"
              .formatted(master, e.getMessage()),
          e);
    }
  }

  /** The 1.20 of 1.20.3. */
  private static String release(String version) {
    return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }
}
