package dev.mullion.source.kafka;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.job.YamlFile;
import dev.mullion.source.SourceContext;
import dev.mullion.transforms.event.Timing;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.Test;

public class KafkaSettingsTest {
  @Test
  public void untilEndMakesTheSourceFinite() {
    assertThat(source("").timing().kind(), is(Timing.Kind.LIVE));
    assertThat(source("until: end, start: 2024-01-31").timing().kind(), is(Timing.Kind.FINITE));
  }

  @Test
  public void mistakesAreNamedWithTheirFix() {
    assertThat(mistake("start: erliest"), containsString("did you mean \"earliest\""));
    assertThat(mistake("start: latest, until: end"), containsString("would read nothing"));
    assertThat(mistake("lag: 5s"), containsString("goes beside kafka"));
    assertThat(mistake("properties: {group.id: g}"), containsString("is set by group"));
    assertThat(
        mistake("properties: {security.protocl: SSL}"),
        containsString("did you mean \"security.protocol\""));
  }

  @Test
  public void aWrongValueFromTheEnvironmentIsNotShown() {
    assertThat(
        mistake("properties: {security.protocol: '${env:SECRET}'}"),
        containsString("Invalid value ${env:SECRET} for configuration security.protocol"));
  }

  private static String mistake(String more) {
    return assertThrows(JobException.class, () -> source(more)).getMessage();
  }

  private static KafkaSource source(String more) {
    Parameters parameters = new Parameters(Map.of(), name -> "hunter2");
    String yaml = "{time: ts, lag: 5s, kafka: {brokers: 'localhost:9092', topic: t, %s}}";
    return new KafkaSource(
        YamlFile.parse(yaml.formatted(more), Path.of("job.yaml"), parameters).settings(),
        new SourceContext("orders", 0, ZoneOffset.UTC, parameters.redactor()));
  }
}
