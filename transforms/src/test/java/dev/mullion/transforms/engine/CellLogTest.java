package dev.mullion.transforms.engine;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.nullValue;

import dev.mullion.transforms.store.CellId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.beam.sdk.state.BagState;
import org.apache.beam.sdk.state.ReadableState;
import org.apache.beam.sdk.state.ReadableStates;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.values.KV;
import org.junit.Test;

public class CellLogTest {
  private final Random random = new Random(1);
  private final Token token = new Token();
  private final Bag bag = new Bag();

  @Test
  public void isAMapWhicheverWorkerIsCalledAndWhicheverCallsFail() {
    List<CellLog> workers = List.of(new CellLog(), new CellLog());
    Map<CellId, byte[]> committed = new HashMap<>();
    for (int call = 0; call < 3_000; call++) {
      CellLog log = workers.get(random.nextInt(8) == 0 ? 1 : 0);
      Long tokenBefore = token.value;
      List<KV<Long, KV<CellId, byte[]>>> bagBefore = List.copyOf(bag.changes);
      log.open(0, token, bag);
      assertThat(Set.copyOf(log.ids()), is(committed.keySet()));
      committed.forEach((id, value) -> assertThat(log.get(id), is(value)));

      Map<CellId, byte[]> expected = new HashMap<>(committed);
      for (int left = random.nextInt(5); left > 0; left--) {
        change(log, expected);
      }
      switch (random.nextInt(10)) {
        case 0 -> {} // The call fails.
        case 1 -> { // Its bundle fails.
          log.close(0, token, bag);
          token.value = tokenBefore;
          bag.changes = new ArrayList<>(bagBefore);
        }
        default -> {
          log.close(0, token, bag);
          committed = expected;
        }
      }
      assertThat("changes kept for 20 cells", bag.changes.size(), lessThan(600));
    }
  }

  @Test
  public void oneWorkerNeverReadsTheBagAndLeavesNothingBehind() {
    CellLog log = new CellLog();
    for (int call = 0; call < 100; call++) {
      log.open(0, token, bag);
      change(log, new HashMap<>());
      log.close(0, token, bag);
    }
    log.open(0, token, bag);
    log.ids().forEach(log::remove);
    log.close(0, token, bag);
    assertThat(bag.reads, is(0));
    assertThat(bag.changes, is(empty()));
    assertThat(token.value, is(nullValue()));
  }

  private void change(CellLog log, Map<CellId, byte[]> expected) {
    CellId id = CellId.of(CellId.Kind.PAGE, random.nextInt(20));
    if (random.nextInt(3) == 0) {
      log.remove(id);
      expected.remove(id);
    } else {
      byte[] value = new byte[random.nextInt(100)];
      random.nextBytes(value);
      log.put(id, value);
      expected.put(id, value);
    }
  }

  private static final class Token implements ValueState<Long> {
    Long value;

    @Override
    public void write(Long input) {
      value = input;
    }

    @Override
    public Long read() {
      return value;
    }

    @Override
    public Token readLater() {
      return this;
    }

    @Override
    public void clear() {
      value = null;
    }
  }

  /** Gives its contents in any order, as a bag may. */
  private final class Bag implements BagState<KV<Long, KV<CellId, byte[]>>> {
    List<KV<Long, KV<CellId, byte[]>>> changes = new ArrayList<>();
    int reads;

    @Override
    public Iterable<KV<Long, KV<CellId, byte[]>>> read() {
      reads++;
      Collections.shuffle(changes, random);
      return changes;
    }

    @Override
    public Bag readLater() {
      return this;
    }

    @Override
    public void add(KV<Long, KV<CellId, byte[]>> change) {
      changes.add(change);
    }

    @Override
    public ReadableState<Boolean> isEmpty() {
      return ReadableStates.immediate(changes.isEmpty());
    }

    @Override
    public void clear() {
      changes.clear();
    }
  }
}
