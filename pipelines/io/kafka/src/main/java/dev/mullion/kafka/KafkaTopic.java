package dev.mullion.kafka;

import static java.util.stream.Collectors.joining;

import dev.mullion.job.Secret;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.SaslConfigs;

/**
 * A topic and how to reach it: the settings {@code brokers}, {@code topic} and {@code properties}.
 */
public record KafkaTopic(Secret brokers, String name, Map<String, Secret> properties)
    implements Serializable {

  /**
   * Reads the settings.
   *
   * @param known the properties of the client that will be made
   * @param reserved each property that a job may not set, and why
   */
  public static KafkaTopic of(Settings kafka, ConfigDef known, Map<String, String> reserved) {
    return of(kafka, kafka.require("topic", "orders"), known, reserved);
  }

  /** As {@link #of}, where {@code topic} may be a list. */
  public static List<KafkaTopic> listOf(
      Settings kafka, ConfigDef known, Map<String, String> reserved) {
    Setting topics = kafka.require("topic", "orders");
    Map<String, KafkaTopic> named = new LinkedHashMap<>();
    for (Setting topic : topics.list()) {
      if (named.put(topic.text(), of(kafka, topic, known, reserved)) != null) {
        throw topic.invalid("is in the list twice; keep one");
      }
    }
    if (named.isEmpty()) {
      throw topics.error("topic is an empty list; name at least one topic");
    }
    return List.copyOf(named.values());
  }

  private static KafkaTopic of(
      Settings kafka, Setting topic, ConfigDef known, Map<String, String> reserved) {
    List<Setting> brokers = kafka.require("brokers", "localhost:9092").list();
    for (Setting broker : brokers) {
      if (!Stream.of(broker.text().split(",", -1))
          .allMatch(one -> one.strip().matches("\\S+:\\d{1,5}"))) {
        throw broker.invalid("must be host:port, or a list of those");
      }
    }

    if (!topic.text().matches("[A-Za-z0-9._-]{1,249}")) {
      throw topic.invalid("must be one topic's name: letters, digits, dots, _ and -");
    }
    Map<String, Secret> properties = new LinkedHashMap<>();
    kafka
        .find("properties")
        .map(Setting::settings)
        .ifPresent(
            given -> {
              given.refuse(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "is set by brokers");
              reserved.forEach(given::refuse);
              given.entries().forEach((key, value) -> properties.put(key, checked(value, known)));
            });
    return new KafkaTopic(
        new Secret(
            brokers.stream().map(Setting::text).collect(joining(",")),
            brokers.stream().map(Setting::toString).collect(joining(","))),
        topic.text(),
        properties);
  }

  /** Kafka ignores a name that it does not know, so a typo could turn off TLS without a word. */
  private static Secret checked(Setting property, ConfigDef known) {
    if (property.name().equals(SaslConfigs.SASL_JAAS_CONFIG)) {
      return JaasLogin.read(property);
    }
    ConfigDef.ConfigKey key = known.configKeys().get(property.name());
    if (key == null) {
      // A name unlike any of Kafka's may be for a plug-in, such as a login handler.
      Set<String> names = known.names();
      Spelling.nearest(property.name(), names)
          .ifPresent(
              near -> {
                throw property.error(
                    "unknown property \"%s\"; did you mean \"%s\"?"
                        .formatted(property.name(), near));
              });
    } else if (key.type != ConfigDef.Type.CLASS) {
      try {
        Object value = ConfigDef.parseType(key.name, property.text(), key.type);
        if (key.validator != null) {
          key.validator.ensureValid(key.name, value);
        }
      } catch (ConfigException e) {
        throw property.error(String.valueOf(e.getMessage()));
      }
    }
    return property.secret();
  }

  /** A client's configuration: {@code defaults}, then the job's properties. It holds secrets. */
  public Map<String, Object> client(Map<String, ?> defaults) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, brokers.reveal());
    properties.forEach((key, value) -> config.put(key, value.reveal()));
    return config;
  }

  @Override
  public String toString() {
    return "the Kafka topic " + name + " at " + brokers;
  }
}
