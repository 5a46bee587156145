package dev.mullion.flink;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads storage that only the cluster reaches, with a job of one task that ends at once. */
final class ClusterLookup<T> extends RichFilterFunction<Long> {
  private static final String ANSWER = "answer";

  /** A reading of storage. Its answer must be serializable. */
  interface Question<T> extends Serializable {
    T answer() throws IOException;
  }

  private final Question<T> question;

  private ClusterLookup(Question<T> question) {
    this.question = question;
  }

  /** Runs {@code question} on the cluster that {@code keys} submit to. */
  static <T> T ask(Configuration keys, Question<T> question) throws IOException {
    keys.set(DeploymentOptions.ATTACHED, true);
    keys.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(keys);
    environment.setParallelism(1).fromSequence(0, 0).filter(new ClusterLookup<>(question));
    try {
      List<T> answers =
          environment.execute("Mullion's checkpoint lookup").getAccumulatorResult(ANSWER);
      return answers.get(0);
    } catch (Exception e) {
      throw new IOException(ExceptionUtils.getRootCause(e).getMessage(), e);
    }
  }

  @Override
  public boolean filter(Long ignored) throws IOException {
    ListAccumulator<T> answers = new ListAccumulator<>();
    answers.add(question.answer());
    getRuntimeContext().addAccumulator(ANSWER, answers);
    return false;
  }
}
