package dev.mullion.sink.kafka;

import dev.mullion.job.Causes;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.outbox.Outlet;
import dev.mullion.sink.outbox.Parcel;
import dev.mullion.sink.outbox.Stamp;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/**
 * Publishes parcels to a topic. The ledger and each lane's mark are {@link GuardedNote}s, and the
 * mark moves in the transaction that writes the records.
 */
final class TopicSession implements Outlet.Session {
  /** Begins the name of every group and transactional id, so that one right covers them all. */
  private static final String PREFIX = "mullion-";

  private static final long MOST_TRANSACTION_BYTES = 64L << 20;

  /** Kafka's default for {@code offsets.retention.minutes}. */
  private static final Duration MARKS_LAST = Duration.ofDays(7);

  /** Any other failure may be that of a transaction that timed out, or that another one ended. */
  private static final List<Class<? extends KafkaException>> PERMANENT =
      List.of(
          AuthenticationException.class,
          AuthorizationException.class,
          UnsupportedVersionException.class);

  record Opener(KafkaTopic topic, Delivery delivery) implements Outlet {
    @Override
    public TopicSession session(String ledger) {
      return new TopicSession(topic.name(), ledger, new ConnectedBrokers(topic));
    }
  }

  /** A lane's earlier parcels are published, and this many blocks of the one of a checkpoint. */
  private record Mark(long checkpoint, long blocks) {
    static final long ALL = Long.MAX_VALUE;

    static long blocksOf(Parcel parcel, Optional<String> text) {
      if (text.isEmpty()) {
        return 0;
      }
      String[] parts = text.get().split(" ", -1);
      int order = Long.compare(Long.parseLong(parts[0]), parcel.stamp().checkpoint());
      return order < 0 ? 0 : order > 0 ? ALL : Long.parseLong(parts[1]);
    }

    String encode() {
      return checkpoint + " " + blocks;
    }
  }

  private final String topic;
  private final String ledgerName;
  private final Brokers brokers;
  private @Nullable GuardedNote ledger;
  private @Nullable GuardedNote lane;

  /** Shrinks after a failure, so that even a slow broker takes a transaction within its timeout. */
  private long transactionBytes = MOST_TRANSACTION_BYTES;

  TopicSession(String topic, String ledger, Brokers brokers) {
    this.topic = topic;
    this.ledgerName = PREFIX + ledger + "-" + topic;
    this.brokers = brokers;
  }

  /** Shows that the cluster has transactions, and that this login may use them. */
  static void probe(String topic, Brokers brokers) throws Exception {
    try {
      GuardedNote.take(PREFIX + "probe-" + UUID.randomUUID(), topic, brokers).close();
    } catch (TimeoutException e) {
      throw DeliveryException.passing(
          "no transaction can begin; fewer than three brokers need a lower"
              + " transaction.state.log.replication.factor and transaction.state.log.min.isr");
    } catch (KafkaException e) {
      throw DeliveryException.refused(explain(e));
    } finally {
      brokers.close();
    }
  }

  @Override
  public Optional<Stamp> ledger() throws Exception {
    return attempt(() -> brokers.note(ledgerName, /* stable= */ false).map(Stamp::decode));
  }

  @Override
  public boolean advance(Optional<Stamp> expected, Stamp next) throws Exception {
    return attempt(
        () -> {
          try {
            if (ledger == null || !ledger.text().equals(expected.map(Stamp::encode))) {
              releaseLedger();
              // Taking it fences its writer, so one who has lost already only looks.
              if (!ledger().equals(expected)) {
                return false;
              }
              ledger = GuardedNote.take(ledgerName, topic, brokers);
            }
            if (!ledger.text().equals(expected.map(Stamp::encode))) {
              return false;
            }
            ledger.commit(next.encode());
            return true;
          } catch (KafkaException e) {
            if (!isFenced(e)) {
              throw e;
            }
            releaseLedger();
            return false;
          }
        });
  }

  @Override
  public void publish(Parcel parcel) throws Exception {
    attempt(
        () -> {
          String name = PREFIX + parcel.lane();
          if (lane == null || !lane.name().equals(name)) {
            releaseLane();
            // Taking a lane fences its worker, so one who comes late only looks.
            if (Mark.blocksOf(parcel, brokers.note(name, /* stable= */ false)) == Mark.ALL) {
              return true;
            }
            lane = GuardedNote.take(name, topic, brokers);
          }
          new Sending(parcel, lane).run();
          return true;
        });
  }

  @Override
  public boolean mayHaveForgotten(Parcel parcel) throws Exception {
    return System.currentTimeMillis() - parcel.stamp().takenAt() >= MARKS_LAST.toMillis()
        && attempt(() -> brokers.note(PREFIX + parcel.lane(), /* stable= */ false).isEmpty());
  }

  @Override
  public void close() {
    releaseLedger();
    releaseLane();
    brokers.close();
  }

  /** One attempt at the blocks of a parcel that its lane's mark has not passed. */
  private final class Sending {
    private final Parcel parcel;
    private final GuardedNote mark;
    private final long published;
    private long blocks;
    private long openBytes;

    Sending(Parcel parcel, GuardedNote mark) {
      this.parcel = parcel;
      this.mark = mark;
      this.published = Mark.blocksOf(parcel, mark.text());
    }

    void run() throws Exception {
      if (published == Mark.ALL) {
        return;
      }
      try {
        parcel.blocks().forEach(this::send);
        commit(Mark.ALL);
      } catch (KafkaException e) {
        transactionBytes = Math.max(1, Math.min(transactionBytes, openBytes) / 4);
        throw e;
      }
    }

    private void send(byte[] block) {
      if (blocks++ < published) {
        return;
      }
      RecordStager.read(block, mark::send);
      openBytes += block.length;
      if (openBytes >= transactionBytes) {
        commit(blocks);
        transactionBytes = Math.min(MOST_TRANSACTION_BYTES, openBytes + openBytes / 4);
        openBytes = 0;
      }
    }

    private void commit(long upTo) {
      mark.commit(new Mark(parcel.stamp().checkpoint(), upTo).encode());
    }
  }

  private <T> T attempt(Callable<T> work) throws Exception {
    try {
      return work.call();
    } catch (Exception e) {
      close();
      if (has(e, RecordTooLargeException.class)) {
        throw DeliveryException.refused(
            "it no longer takes a record that is in a checkpoint; raise its max.message.bytes again");
      }
      throw PERMANENT.stream().anyMatch(type -> has(e, type))
          ? DeliveryException.refused(explain(e))
          : e;
    }
  }

  private static String explain(Exception failure) {
    return Causes.explain(failure)
        + (has(failure, AuthorizationException.class)
            ? "; exactly_once needs rights to the groups and transactional ids that begin with "
                + PREFIX
                + ", and to read the topic"
            : "");
  }

  private static boolean isFenced(Exception failure) {
    return has(failure, ProducerFencedException.class)
        || has(failure, InvalidProducerEpochException.class);
  }

  private static boolean has(Exception failure, Class<? extends Exception> cause) {
    return ExceptionUtils.indexOfType(failure, cause) >= 0;
  }

  private void releaseLedger() {
    if (ledger != null) {
      ledger.close();
      ledger = null;
    }
  }

  private void releaseLane() {
    if (lane != null) {
      lane.close();
      lane = null;
    }
  }
}
