package dev.mullion.aggregate;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every input, with its place in event order. */
final class Collected implements State.Growing, InOrder {
  private final List<Placed> items = new ArrayList<>();

  @Override
  public @Nullable List<Object> values() {
    return items.isEmpty() ? null : items.stream().sorted().map(Placed::value).toList();
  }

  @Override
  public void add(Object input, Event<?> event) {
    items.add(Placed.of(input, event));
  }

  @Override
  public void merge(State other) {
    items.addAll(((Collected) other).items);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    Placed.encodeAll(items, out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    Placed.decodeAll(in, items);
  }

  @Override
  public Tally newTally() {
    return new SortedTally();
  }

  private static final class SortedTally implements Tally, InOrder {
    private final NavigableMap<Placed, Integer> copies = new TreeMap<>();

    @Override
    public @Nullable List<Object> values() {
      List<Object> values = new ArrayList<>(copies.size());
      copies.forEach((item, count) -> values.addAll(Collections.nCopies(count, item.value())));
      return values.isEmpty() ? null : values;
    }

    @Override
    public void merge(State piece) {
      ((Collected) piece).items.forEach(item -> copies.merge(item, 1, Integer::sum));
    }

    @Override
    public void remove(State piece) {
      for (Placed item : ((Collected) piece).items) {
        copies.computeIfPresent(item, (same, count) -> count == 1 ? null : count - 1);
      }
    }
  }
}
