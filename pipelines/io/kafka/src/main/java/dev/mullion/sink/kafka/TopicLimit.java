package dev.mullion.sink.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.mullion.job.Causes;
import dev.mullion.job.Spelling;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.sink.deliver.DeliveryException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks how large a batch a topic takes. A producer that asked would create a misspelt topic. */
final class TopicLimit {
  private static final int WAIT_SECONDS = 10;

  /** A topic that has just been made takes a moment to reach every broker. */
  private static final RetryPolicy<Object> UNTIL_KNOWN =
      RetryPolicy.builder()
          .handle(UnknownTopicOrPartitionException.class)
          .withMaxRetries(4)
          .withDelay(Duration.ofMillis(250))
          .build();

  private TopicLimit() {}

  /** The topic's {@code max.message.bytes}, unless this login may not read it. */
  static OptionalInt of(KafkaTopic topic) throws DeliveryException {
    Admin admin = connect(topic);
    try {
      requireTopic(admin, topic.name());
      return limit(admin, topic.name());
    } catch (RetriableException e) {
      throw DeliveryException.passing(Causes.explain(e));
    } catch (ApiException e) {
      throw DeliveryException.refused(Causes.explain(e));
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  static Admin connect(KafkaTopic topic) throws DeliveryException {
    try {
      return Admin.create(topic.client(Map.of()));
    } catch (KafkaException e) {
      // A container's name may resolve only while it runs. Kafka has no exception for this alone.
      if (e.getCause() instanceof ConfigException
          && Causes.explain(e).startsWith("No resolvable bootstrap")) {
        throw DeliveryException.passing("no broker's host name is known");
      }
      throw e;
    }
  }

  private static void requireTopic(Admin admin, String name) throws DeliveryException {
    try {
      Failsafe.with(UNTIL_KNOWN)
          .run(() -> answer(admin.describeTopics(List.of(name)).allTopicNames()));
    } catch (UnknownTopicOrPartitionException e) {
      throw DeliveryException.refused(
          "it does not exist; create it, or correct its name"
              + Spelling.nearest(name, answer(admin.listTopics().names()))
                  .map(near -> "; did you mean \"" + near + "\"?")
                  .orElse(""));
    }
  }

  private static OptionalInt limit(Admin admin, String name) {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
    try {
      ConfigEntry limit =
          requireNonNull(answer(admin.describeConfigs(List.of(topic)).all()).get(topic))
              .get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
      return limit == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(limit.value()));
    } catch (RetriableException e) {
      throw e;
    } catch (ApiException e) {
      // The right to write to a topic does not include the right to read its settings.
      return OptionalInt.empty();
    }
  }

  static <T> T answer(Future<T> question) {
    try {
      return question.get(WAIT_SECONDS, SECONDS);
    } catch (TimeoutException e) {
      throw new org.apache.kafka.common.errors.TimeoutException("no broker answers");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new KafkaException("the wait for a broker was interrupted");
    }
  }
}
