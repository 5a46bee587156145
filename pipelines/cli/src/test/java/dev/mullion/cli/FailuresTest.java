package dev.mullion.cli;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;

import java.util.List;
import org.junit.Test;

public class FailuresTest {
  private static final String FLINK = "--runner=FlinkRunner";

  @Test
  public void theAdviceOnMemoryFitsWhereTheJobRuns() {
    assertThat(advice(true, "run"), allOf(containsString(FLINK), containsString("-Xmx")));
    assertThat(advice(true, "advise"), allOf(not(containsString(FLINK)), containsString("-Xmx")));
    assertThat(
        advice(true, "run", FLINK), allOf(not(containsString(FLINK)), containsString("-Xmx")));
    for (String onCluster :
        List.of(advice(true, "run", FLINK, "--flinkMaster=a:1"), advice(false, "run", FLINK))) {
      assertThat(onCluster, allOf(not(containsString("-Xmx")), containsString("TaskManagers")));
    }
  }

  private static String advice(boolean ownsProcess, String... arguments) {
    return new Failures(List.of(arguments), ownsProcess)
        .judge(new IllegalStateException(new OutOfMemoryError("Java heap space")))
        .message();
  }
}
