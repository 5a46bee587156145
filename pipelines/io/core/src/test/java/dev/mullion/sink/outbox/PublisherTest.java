package dev.mullion.sink.outbox;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.Parameters;
import dev.mullion.sink.deliver.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.Test;

/** Checkpoint n is taken at the time n. A parcel is shown as its run and checkpoint. */
public class PublisherTest {
  private static final Lineage NEW = new Lineage("job", Long.MIN_VALUE, Map.of());

  private final Shelf results = new Shelf();
  private final OutboxFn first = new OutboxFn("results", results, true);

  @Test
  public void ofTwoRunsFromOneCheckpointOnlyTheFirstToPublishGoesOn() throws Exception {
    publisher(NEW, "a").publish(parcel("a", 1));
    Publisher original = publisher(NEW, "a");
    Publisher copy = publisher(NEW.through("a", 1), "b");
    copy.check();

    original.publish(parcel("a", 2));

    assertThrows(WouldRepeatException.class, () -> copy.publish(parcel("b", 2)));
    assertThrows(
        WouldRepeatException.class, publisher(NEW.through("a", 1).through("b", 9), "c")::check);
    assertThat(results.published, contains("a1", "a2"));
  }

  @Test
  public void aRunThatLosesTheRaceForTheLedgerPublishesNothing() {
    results.justBeforeAdvancing = new Stamp("b", 1, 1);

    assertThrows(WouldRepeatException.class, () -> publisher(NEW, "a").publish(parcel("a", 1)));

    assertThat(results.published, is(empty()));
  }

  @Test
  public void aCopyCannotWinASinkToWhichTheOriginalHasNotWrittenYet() throws Exception {
    Shelf late = new Shelf();
    OutboxFn second = new OutboxFn("with_late_rows", late, true);
    publisher(NEW, "a").publish(parcel("a", 2));
    Publisher copy = new Publisher(second, first, NEW.through("a", 1).through("b", 99), 0);

    assertThrows(WouldRepeatException.class, () -> copy.publish(parcel("b", 2)));
    new Publisher(second, first, NEW.through("a", 99), 0).publish(parcel("a", 2));

    assertThat(late.published, contains("a2"));
  }

  @Test
  public void restoredRowsCanBePublishedByRunAfterRunAndNeverMoveTheLedgerBack() throws Exception {
    Lineage restored = NEW.through("a", 5);
    publisher(restored, "b").publish(parcel("a", 5));
    Publisher next = publisher(restored, "c");

    next.publish(parcel("a", 5));
    next.publish(parcel("c", 6));
    next.publish(parcel("a", 4));

    assertThat(results.ledger, is(Optional.of(new Stamp("c", 6, 6))));
  }

  @Test
  public void aNewStartOrAnOlderSavepointIsRefusedUnlessItDisownsWhatIsThere() throws Exception {
    publisher(NEW, "a").publish(parcel("a", 7));

    String refusal =
        assertThrows(WouldRepeatException.class, publisher(NEW, "b")::check).getMessage();
    assertThrows(WouldRepeatException.class, publisher(NEW.through("a", 6), "b")::check);
    publisher(new Lineage("job", 7, Map.of()), "fresh").publish(parcel("fresh", 1));

    assertThat(refusal, containsString("--fresh"));
    assertThat(results.ledger, is(Optional.of(new Stamp("fresh", 1, 1))));
  }

  @Test
  public void rowsThatMayHaveBeenForgottenAreWrittenOnlyAtLeastOnce() {
    results.forgetful = true;
    Publisher publisher = publisher(NEW.through("a", 1), "b");

    assertThrows(WouldRepeatException.class, () -> publisher.publish(parcel("a", 1)));
    publisher.publishAtLeastOnce(parcel("a", 1));

    assertThat(results.published, contains("a1"));
  }

  private Publisher publisher(Lineage restored, String run) {
    return new Publisher(first, first, restored.through(run, Long.MAX_VALUE), 0);
  }

  private static Parcel parcel(String run, long checkpoint) {
    return new Parcel(run, "", new Stamp(run, checkpoint, checkpoint), action -> {});
  }

  private static final class Shelf implements Outlet, Outlet.Session {
    final List<String> published = new ArrayList<>();
    Optional<Stamp> ledger = Optional.empty();
    Stamp justBeforeAdvancing;
    boolean forgetful;

    @Override
    public Delivery delivery() {
      var redactor = new Parameters(Map.of(), name -> null).redactor();
      return new Delivery("the shelf", 1, Duration.ofSeconds(1), redactor);
    }

    @Override
    public Session session(String name) {
      return this;
    }

    @Override
    public Optional<Stamp> ledger() {
      return ledger;
    }

    @Override
    public boolean advance(Optional<Stamp> expected, Stamp next) {
      if (justBeforeAdvancing != null) {
        ledger = Optional.of(justBeforeAdvancing);
      }
      boolean won = ledger.equals(expected);
      ledger = won ? Optional.of(next) : ledger;
      return won;
    }

    @Override
    public void publish(Parcel parcel) {
      published.add(parcel.lane() + parcel.stamp().checkpoint());
    }

    @Override
    public boolean mayHaveForgotten(Parcel parcel) {
      return forgetful;
    }
  }
}
