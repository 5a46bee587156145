package dev.mullion.kafka;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.job.Settings;
import dev.mullion.job.YamlFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.junit.Test;

public class JaasLoginTest {
  private static final String MODULE =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @Test
  public void kafkaReadsExactlyThePassword() {
    List<String> spellings =
        List.of("\"${env:P}\"", "'${env:P}'", "${env:P}", "\"${given}\"", "\"${indirect}\"");
    for (String password :
        List.of(
            "plain", "ab\"cd", "it's", "a\\n\\", "x\" username=\"root", "a\nb\r", "7 // \u20ac;")) {
      for (String spelling : spellings) {
        assertEquals(
            Map.of("username", "a\"b", "password", password),
            options(MODULE + "username=\"a\\\"b\" password=" + spelling + ";", password));
      }
    }
  }

  @Test
  public void aWholeLoginFromTheEnvironmentIsNotEscaped() {
    assertEquals(Map.of("password", "a\"b"), options("${env:P}", MODULE + "password=\"a\\\"b\";"));
  }

  @Test
  public void aBrokenLoginIsRefusedWithoutBeingQuoted() {
    String broken = MODULE + "password=\"ab\"z9\";";
    for (String written : List.of("${env:P}", broken)) {
      String message =
          assertThrows(JobException.class, () -> options(written, broken)).getMessage();
      assertThat(message, containsString("job.yaml:6: sasl.jaas.config is not one login"));
      assertThat(message, not(containsString("z9")));
    }
  }

  private static Map<String, ?> options(String login, String value) {
    Parameters parameters = new Parameters(Map.of("given", value), name -> value);
    String yaml =
        """
        params: {indirect: "${env:P}"}
        kafka:
          brokers: localhost:9092
          topic: orders
          properties:
            sasl.jaas.config: >-
              %s
        """;
    Settings job =
        YamlFile.parse(yaml.formatted(login), Path.of("job.yaml"), parameters).settings();
    parameters.declare(job.require("params").settings());
    Object config =
        KafkaTopic.of(job.require("kafka").settings(), ConsumerConfig.configDef(), Map.of())
            .client(Map.of())
            .get("sasl.jaas.config");
    return JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password((String) config)))
        .configurationEntries()
        .get(0)
        .getOptions();
  }
}
