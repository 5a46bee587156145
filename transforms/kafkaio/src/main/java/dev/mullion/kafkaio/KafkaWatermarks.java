package dev.mullion.kafkaio;

import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.watermark.ClockLimits;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.io.kafka.KafkaIO;
import org.apache.beam.sdk.io.kafka.KafkaRecord;
import org.apache.beam.sdk.io.kafka.TimestampPolicy;
import org.apache.beam.sdk.io.kafka.TimestampPolicyFactory;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.kafka.common.TopicPartition;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Gives {@link KafkaIO} the watermark that a job file's topic has.
 *
 * <pre>{@code
 * read.withTimestampPolicyFactory(
 *     KafkaWatermarks.of(read, record -> timeOf(record), Duration.standardSeconds(10)))
 * }</pre>
 *
 * <p>The watermark is the lowest of the partitions' highest trusted times, less the lag. A
 * partition that is empty or idle holds nothing back, one that has unread records always does, and
 * a time far ahead of its partition's is trusted only once later events bear it out. The watermark
 * never passes the wall clock, and follows it only under {@link #withQuiet}.
 *
 * <pre>
 * lag 10s       partition 0   09:00:00   09:00:30   2031-01-01   09:00:31
 *               partition 1   (empty)
 * watermark                          -   09:00:20     09:00:20   09:00:21
 * </pre>
 *
 * <p>KafkaIO shows a policy only its own partition. So each reader also asks the brokers for the
 * topic's end offsets five times a second and, while one of its partitions is idle, reads the last
 * records of the others. It does that with the read's own settings, and outside its consumer group.
 */
public final class KafkaWatermarks<K, V> implements TimestampPolicyFactory<K, V> {
  /** Flink's checkpoints hold KafkaIO's splits, and with them this class and its fields. */
  private static final long serialVersionUID = 1;

  private final TopicAccess<K, V> topic;
  private final long lagMillis;
  private final long maxJumpMillis;
  private final long idleMillis;
  private final long quietMillis;

  private transient @Nullable OffsetSurveyor surveyor;
  private transient @Nullable Map<TopicPartition, PartitionPolicy<K, V>> policies;

  private record Limits(long lagMillis, long maxJumpMillis) implements ClockLimits {}

  private KafkaWatermarks(TopicAccess<K, V> topic, long lag, long maxJump, long idle, long quiet) {
    this.topic = topic;
    this.lagMillis = lag;
    this.maxJumpMillis = maxJump;
    this.idleMillis = idle;
    this.quietMillis = quiet;
  }

  /**
   * The watermarks of {@code read}, which must already have its brokers, topics, deserializers and
   * consumer settings.
   *
   * @param time gives a record's event time; it is also called for some records of other readers
   * @param lag how far out of order one partition may be
   */
  public static <K, V> KafkaWatermarks<K, V> of(
      KafkaIO.Read<K, V> read,
      SerializableFunction<KafkaRecord<K, V>, Instant> time,
      Duration lag) {
    long lagMillis = atLeast(0, "lag", lag);
    return new KafkaWatermarks<>(
        TopicAccess.of(read, time),
        lagMillis,
        ClockLimits.defaultJump(lagMillis),
        TopicWatermark.DEFAULT_IDLE.toMillis(),
        TopicWatermark.NEVER);
  }

  /**
   * How far ahead of its partition's highest time a time may be and still be trusted at once. The
   * default is a minute or the lag, whichever is longer.
   */
  public KafkaWatermarks<K, V> withMaxJump(Duration maxJump) {
    long millis = atLeast(0, "withMaxJump", maxJump);
    return new KafkaWatermarks<>(topic, lagMillis, millis, idleMillis, quietMillis);
  }

  /**
   * After this much silence, a partition that is caught up stops holding the watermark. The default
   * is a minute.
   */
  public KafkaWatermarks<K, V> withIdle(Duration idle) {
    long millis = atLeast(1, "withIdle", idle);
    return new KafkaWatermarks<>(topic, lagMillis, maxJumpMillis, millis, quietMillis);
  }

  /**
   * After this much silence of the whole topic, the watermark follows the wall clock, less the lag.
   * That closes the last windows, and makes late whatever a producer held back meanwhile.
   */
  public KafkaWatermarks<K, V> withQuiet(Duration quiet) {
    long millis = atLeast(1, "withQuiet", quiet);
    return new KafkaWatermarks<>(topic, lagMillis, maxJumpMillis, idleMillis, millis);
  }

  @Override
  public synchronized TimestampPolicy<K, V> createTimestampPolicy(
      TopicPartition partition, Optional<Instant> previousWatermark) {
    if (surveyor == null || policies == null) {
      surveyor = new OffsetSurveyor(topic, rules().disorder());
      policies = new HashMap<>();
    }
    long restored = previousWatermark.map(Instant::getMillis).orElse(Event.MIN_TIME);
    // As a splittable DoFn, KafkaIO asks for a new policy every few seconds, in which no partition
    // would ever be idle for long. One that nobody else has read since goes on where it was.
    PartitionPolicy<K, V> policy = policies.get(partition);
    if (policy == null || previousWatermark.isEmpty() || policy.lastGiven() != restored) {
      OffsetSurveyor shared = surveyor;
      policy =
          new PartitionPolicy<>(
              shared.numberOf(partition),
              rules(),
              restored,
              topic.time(),
              shared::ask,
              System::currentTimeMillis);
      policies.put(partition, policy);
    }
    return policy;
  }

  private TopicWatermark.Rules rules() {
    return new TopicWatermark.Rules(new Limits(lagMillis, maxJumpMillis), idleMillis, quietMillis);
  }

  private static long atLeast(long millis, String setting, Duration given) {
    if (given.getMillis() < millis) {
      throw new IllegalArgumentException(
          "%s must be at least %d ms, but is %d ms".formatted(setting, millis, given.getMillis()));
    }
    return given.getMillis();
  }
}
