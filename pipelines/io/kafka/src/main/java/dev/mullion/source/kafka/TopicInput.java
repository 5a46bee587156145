package dev.mullion.source.kafka;

import dev.mullion.job.Causes;
import dev.mullion.job.RunException;
import dev.mullion.source.SourceContext;
import dev.mullion.source.message.Decoding;
import dev.mullion.source.read.SplitReader;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker needs to read a topic. Split i of n reads each partition whose {@linkplain
 * TopicList#rankOf rank} is i modulo n, so a partition that is added later has its reader too.
 *
 * @param identities the topics' at launch
 * @param beginnings the earliest offset of each partition that the topic had at launch
 * @param starts where a first run begins in each of those
 * @param ends where a finite run stops
 * @param group the consumer group that is told of checkpointed offsets
 * @param unseenFields those that the job names and no record is known to have had
 */
record TopicInput(
    SourceContext context,
    TopicList topics,
    List<TopicIdentity> identities,
    Decoding decoding,
    TopicWatermark.Rules rules,
    Map<Integer, Long> beginnings,
    Map<Integer, Long> starts,
    @Nullable Map<Integer, Long> ends,
    @Nullable String group,
    List<String> unseenFields)
    implements SplitReader.Opener {
  static final String RECORDS_LOST =
      "Records were deleted before they were read; to go on without them, add"
          + " auto.offset.reset: earliest under properties";

  /** Has no cause, since a client's message may hold a secret and runners log causes. */
  static RunException failure(TopicList topics, SourceContext context, Exception cause) {
    String problem = Causes.explain(cause);
    if (ExceptionUtils.indexOfType(cause, TimeoutException.class) >= 0) {
      problem = "no broker answers; check brokers, and any TLS or SASL settings under properties";
    } else if (ExceptionUtils.indexOfType(cause, OffsetOutOfRangeException.class) >= 0) {
      problem += ". " + RECORDS_LOST;
    }
    return new RunException(context.redactor().scrub("cannot read " + topics + ": " + problem));
  }

  @Override
  public int splits(int wanted) {
    return Math.min(
        wanted, 1 + beginnings.keySet().stream().mapToInt(TopicList::rankOf).max().orElse(0));
  }

  @Override
  public SplitReader open(int split, int splits, @Nullable String saved) {
    return new TopicReader(this, partition -> TopicList.rankOf(partition) % splits == split, saved);
  }
}
