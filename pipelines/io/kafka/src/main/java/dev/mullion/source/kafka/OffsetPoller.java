package dev.mullion.source.kafka;

import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.job.RunException;
import dev.mullion.source.read.BackgroundThread;
import dev.mullion.transforms.watermark.PeekedPartition;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.apache.kafka.clients.ClientDnsLookup;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.NetworkException;
import org.jspecify.annotations.Nullable;

/** Looks at the whole topic for one reader, on a thread of its own so that reading never waits. */
final class OffsetPoller implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /**
   * The topic at one moment.
   *
   * @param beginnings each partition's earliest offset
   * @param elsewhere the heads of other readers' partitions, if they were asked for
   */
  record Survey(
      Map<Integer, Long> beginnings,
      Map<Integer, Long> ends,
      Map<Integer, TopicWatermark.Head> elsewhere) {}

  private final TopicInput input;
  private final IntPredicate isOwn;
  private final TopicDecoder records;

  private final ExecutorService thread = BackgroundThread.named("mullion-kafka-offsets");
  private final AtomicReference<Map<Integer, Long>> toCommit = new AtomicReference<>(Map.of());
  private @Nullable Future<Survey> latest;

  private final Map<Integer, PeekedPartition> peeked = new HashMap<>();
  private Map<Integer, Long> beginnings = Map.of();
  private @Nullable Offsets offsets;

  OffsetPoller(TopicInput input, IntPredicate isOwn) {
    this.input = input;
    this.isOwn = isOwn;
    this.records = new TopicDecoder(input.decoding());
  }

  /**
   * Begins a survey, which reads the heads of other readers' partitions if {@code withHeads}. It
   * fails if the topic is no longer the one that the run began with.
   */
  Future<Survey> survey(boolean withHeads) {
    latest = thread.submit(() -> look(withHeads));
    return latest;
  }

  private Survey look(boolean withHeads) {
    Offsets topic = offsets();
    List<TopicIdentity> found = topic.describe();
    for (int i = 0; i < found.size(); i++) {
      Optional<String> why = found.get(i).differenceFrom(input.identities().get(i));
      if (why.isPresent()) {
        throw new RunException(
            SavedOffsets.refusal(
                input.context().name(), input.topics().list().get(i) + " " + why.get()));
      }
    }
    Map<Integer, TopicWatermark.Head> elsewhere = withHeads ? peekAtHeads() : Map.of();
    Map<Integer, Long> ends = topic.ends();
    if (!beginnings.keySet().containsAll(ends.keySet())) {
      beginnings = topic.beginnings();
    }
    return new Survey(beginnings, ends, elsewhere);
  }

  /** Made on first use, since no client can be made while the brokers' names do not resolve. */
  private Offsets offsets() {
    if (offsets == null) {
      try {
        ClientUtils.parseAndValidateAddresses(
            List.of(input.topics().brokers().reveal().strip().split("\\s*,\\s*", -1)),
            ClientDnsLookup.USE_ALL_DNS_IPS);
      } catch (ConfigException e) {
        // They did at launch. In a container network, a name goes away with its broker.
        throw new NetworkException("no broker's name resolves");
      }
      offsets = new Offsets(input.topics(), input.group(), PATIENCE);
    }
    return offsets;
  }

  /** Tells the consumer group, if there is one. That is for monitoring, so a failure is let go. */
  void commit(Map<Integer, Long> positions) {
    if (input.group() == null) {
      return;
    }
    toCommit.set(positions);
    try {
      thread.execute(this::commitNewest);
    } catch (RejectedExecutionException e) {
      // The reader was closed before its checkpoint was complete.
    }
  }

  private void commitNewest() {
    Map<Integer, Long> positions = toCommit.getAndSet(Map.of());
    try {
      if (!positions.isEmpty()) {
        offsets().commit(positions);
      }
    } catch (KafkaException e) {
      // The next checkpoint brings newer offsets.
    }
  }

  private Map<Integer, TopicWatermark.Head> peekAtHeads() {
    if (beginnings.keySet().stream().allMatch(isOwn::test)) {
      return Map.of();
    }
    long now = System.currentTimeMillis();
    Map<Integer, Offsets.Range> unseen = new HashMap<>();
    offsets()
        .readableEnds()
        .forEach(
            (number, end) -> {
              if (!isOwn.test(number)) {
                long from = peeked(number, now).unseenFrom(end);
                unseen.put(number, new Offsets.Range(from, end));
              }
            });
    // Nothing is noted until all is read, since a survey that fails is made again.
    Map<Integer, List<Long>> times = new HashMap<>();
    offsets()
        .read(
            unseen,
            record -> {
              int number = input.topics().number(record.topic(), record.partition());
              timeOf(record, now)
                  .ifPresent(times.computeIfAbsent(number, none -> new ArrayList<>())::add);
              return true;
            });
    Map<Integer, TopicWatermark.Head> heads = new HashMap<>();
    unseen.forEach(
        (number, range) ->
            heads.put(
                number,
                peeked(number, now)
                    .headAfter(times.getOrDefault(number, List.of()), range.to(), now)));
    return heads;
  }

  /** Fails the survey as absent brokers do, so that it is asked for again. */
  private OptionalLong timeOf(ConsumerRecord<byte[], byte[]> record, long now) {
    try {
      return records.timeOf(record, now);
    } catch (SchemaUnavailableException e) {
      throw new NetworkException("the schema registry is away");
    }
  }

  private PeekedPartition peeked(int partition, long now) {
    return peeked.computeIfAbsent(
        partition, absent -> new PeekedPartition(input.rules().disorder(), now));
  }

  /** Ends a survey that is under way, and gives a last commit a moment to finish. */
  @Override
  public void close() {
    if (latest != null) {
      latest.cancel(/* mayInterruptIfRunning= */ true);
    }
    thread.execute(
        () -> {
          if (offsets != null) {
            offsets.close();
          }
        });
    thread.shutdown();
    try {
      // If that takes longer, the thread closes the clients all the same.
      var unused = thread.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
