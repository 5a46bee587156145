package dev.mullion.sink.kafka;

import static dev.mullion.fixtures.SinkDriver.feed;
import static dev.mullion.fixtures.SinkDriver.result;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.mullion.fixtures.SinkDriver;
import dev.mullion.job.JobException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.sink.outbox.Parcel;
import dev.mullion.sink.outbox.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.junit.Test;

public class TopicSessionTest {
  private static final String ENTRY =
      "{kafka: {brokers: 'b:1', topic: t%s}, delivery: exactly_once}";
  private static final int PARCELS = 6;
  private static final int BLOCKS = 8;

  private FakeBrokers brokers = new FakeBrokers();

  /** Requests fail before or after they work, transactions time out, and a paused worker wakes. */
  @Test
  public void eachRecordIsCommittedOnceAndInOrderWhateverFails() throws Exception {
    List<Parcel> parcels = new ArrayList<>();
    for (int i = 0; i < PARCELS; i++) {
      parcels.add(parcel(i + 1, i * BLOCKS, BLOCKS));
    }
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      brokers = new FakeBrokers();
      brokers.mostRecordsInTime = 1 + random.nextInt(BLOCKS + 2);
      TopicSession worker = session();
      TopicSession paused = session();
      for (int i = 0; i < PARCELS; i++) {
        List<Parcel> due = parcels.subList(0, i + 1);
        brokers.fault = faults(random, () -> tryTo(paused, due.get(random.nextInt(due.size()))));
        for (int attempt = 0; !tryTo(worker, parcels.get(i)); attempt++) {
          assertTrue("no progress with the seed " + seed, attempt < 200);
          worker = random.nextBoolean() ? worker : session();
        }
      }

      assertThat("seed " + seed, brokers.committed, is(values(PARCELS * BLOCKS)));
    }
  }

  @Test
  public void theLedgerAdvancesForOnlyOneOfTwoWhoSawTheSameEntry() throws Exception {
    Stamp start = new Stamp("a", 1, 1);
    Stamp rival = new Stamp("b", 2, 2);
    TopicSession original = session();
    assertTrue(original.advance(Optional.empty(), start));

    assertTrue(session().advance(Optional.of(start), rival));

    assertFalse(original.advance(Optional.of(start), new Stamp("a", 2, 2)));
    assertFalse(original.advance(Optional.of(start), new Stamp("a", 2, 2)));
    assertThat(original.ledger(), is(Optional.of(rival)));
  }

  @Test
  public void onlyAnOldParcelWithNoMarkMayHaveBeenForgotten() throws Exception {
    Parcel old = parcel(1, 0, 1);
    Stamp now = new Stamp("run", 1, System.currentTimeMillis());
    assertFalse(session().mayHaveForgotten(new Parcel("lane", "", now, old.blocks())));
    assertTrue(session().mayHaveForgotten(old));

    session().publish(old);

    assertFalse(session().mayHaveForgotten(old));
  }

  @Test
  public void aMissingRightFailsAtOnceAndIsNamed() {
    brokers.fault =
        () -> {
          throw new TransactionalIdAuthorizationException("denied");
        };

    DeliveryException refusal =
        assertThrows(DeliveryException.class, () -> session().publish(parcel(1, 0, 1)));

    assertThat(refusal.getMessage(), containsString("ids that begin with mullion-"));
  }

  @Test
  public void aRecordThatIsTooLargeIsRefusedAloneBeforeItIsStaged() throws Exception {
    List<byte[]> blocks = new ArrayList<>();
    var batch = List.of(result(0, row("x".repeat(2_000))), result(0, row("0")));

    assertThrows(RefusedRowsException.class, () -> stager(blocks).send(batch));
    session().publish(parcelOf(1, blocks));

    assertThat(brokers.committed, contains(values(1).toArray()));
  }

  @Test
  public void aPropertyThatRulesOutTransactionsIsRefused() {
    String entry = ENTRY.formatted(", properties: {acks: 1}");

    JobException refusal =
        assertThrows(JobException.class, () -> SinkDriver.sink(KafkaSink::new, entry));

    assertThat(refusal.getMessage(), containsString("acks \"1\" does not work with delivery"));
  }

  private Runnable faults(Random random, Runnable otherWorker) {
    return new Runnable() {
      private boolean otherIsAtWork;

      @Override
      public void run() {
        int fault = random.nextInt(20);
        if (fault == 0) {
          throw new TimeoutException("no answer");
        } else if (fault == 1) {
          brokers.fenceAll();
        } else if (fault == 2 && !otherIsAtWork) {
          otherIsAtWork = true;
          otherWorker.run();
          otherIsAtWork = false;
        }
      }
    };
  }

  private static boolean tryTo(TopicSession session, Parcel parcel) {
    try {
      session.publish(parcel);
      return true;
    } catch (KafkaException e) {
      return false;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private TopicSession session() {
    return new TopicSession("t", "ledger", brokers);
  }

  /** Each block has one record. */
  private static Parcel parcel(long checkpoint, int first, int count) throws Exception {
    List<byte[]> blocks = new ArrayList<>();
    Destination.Connection stager = stager(blocks);
    for (int n = first; n < first + count; n++) {
      stager.send(List.of(result(n, row("" + n))));
    }
    return parcelOf(checkpoint, blocks);
  }

  private static Parcel parcelOf(long checkpoint, List<byte[]> blocks) {
    return new Parcel(
        "lane",
        "",
        new Stamp("run", checkpoint, 0),
        action -> {
          for (byte[] block : blocks) {
            action.accept(block);
          }
        });
  }

  private static Destination.Connection stager(List<byte[]> blocks) {
    var sink = (KafkaSink) SinkDriver.sink(KafkaSink::new, ENTRY.formatted(""));
    var opener = (TopicWriter.Opener) sink.destination(feed(Feed.Panes.SINGLE, false));
    return new RecordStager(
        opener.encoding().new Encoder("t"),
        new ProducerSettings(opener.topic(), OptionalInt.of(2_000)),
        blocks::add);
  }

  private static Row row(String n) {
    return Row.of(Layout.of("n"), n);
  }

  private static List<String> values(int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> "{\"n\":\"%d\",\"result_id\":\"%d-%d\"}".formatted(n, n, n))
        .toList();
  }
}
