package dev.mullion.source.kafka;

import dev.mullion.job.Causes;
import dev.mullion.job.RunException;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.source.live.Decoding;
import dev.mullion.source.live.Tap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker needs to read a topic. Share i of n reads each partition whose number is i
 * modulo n, so a partition that is added later has its reader too.
 *
 * @param identity the topic's at launch
 * @param beginnings the earliest offset of each partition that the topic had at launch
 * @param starts where a first run begins in each of those
 * @param ends where a finite run stops
 * @param group the consumer group that is told of checkpointed offsets
 * @param unseenFields those that the job names and no record is known to have had
 */
record TopicInput(
    SourceContext context,
    KafkaTopic topic,
    TopicIdentity identity,
    Decoding decoding,
    TopicWatermark.Rules rules,
    Map<Integer, Long> beginnings,
    Map<Integer, Long> starts,
    @Nullable Map<Integer, Long> ends,
    @Nullable String group,
    List<String> unseenFields)
    implements Tap.Opener {
  static final String RECORDS_LOST =
      "Records were deleted before they were read; to go on without them, add"
          + " auto.offset.reset: earliest under properties";

  static PartOrigins originsOf(String topic) {
    return (partition, offset) -> topic + "/" + partition + "@" + offset;
  }

  /** Has no cause, since a client's message may hold a secret and runners log causes. */
  static RunException failure(KafkaTopic topic, SourceContext context, Exception cause) {
    String problem = Causes.explain(cause);
    if (ExceptionUtils.indexOfType(cause, TimeoutException.class) >= 0) {
      problem = "no broker answers; check brokers, and any TLS or SASL settings under properties";
    } else if (ExceptionUtils.indexOfType(cause, OffsetOutOfRangeException.class) >= 0) {
      problem += ". " + RECORDS_LOST;
    }
    return new RunException(context.redactor().scrub("cannot read " + topic + ": " + problem));
  }

  @Override
  public int shares(int wanted) {
    return Math.min(wanted, beginnings.size());
  }

  @Override
  public Tap open(int share, int shares, @Nullable String saved) {
    return new TopicTap(this, partition -> partition % shares == share, saved);
  }
}
