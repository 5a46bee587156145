package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** Every input, with its place in event order. */
@Internal
public final class Collected implements AggregateState.Growing, InOrder {
  private final ValueKind kind;
  private final List<Placed> items = new ArrayList<>();

  Collected(ValueKind kind) {
    this.kind = kind;
  }

  @Override
  public @Nullable List<Object> values() {
    return items.isEmpty()
        ? null
        : items.stream().sorted((a, b) -> a.compareTo(b, kind)).map(Placed::value).toList();
  }

  @Override
  public void add(Object input, Event<?> event) {
    items.add(Placed.of(input, event));
  }

  @Override
  public void merge(AggregateState other) {
    items.addAll(((Collected) other).items);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    Placed.encodeAll(kind, items, out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    Placed.decodeAll(kind, in, items);
  }

  @Override
  public Tally newTally() {
    return new SortedTally(kind);
  }

  private static final class SortedTally implements Tally, InOrder {
    private final NavigableMap<Placed, Integer> copies;

    SortedTally(ValueKind kind) {
      copies = new TreeMap<>((a, b) -> a.compareTo(b, kind));
    }

    @Override
    public @Nullable List<Object> values() {
      List<Object> values = new ArrayList<>(copies.size());
      copies.forEach((item, count) -> values.addAll(Collections.nCopies(count, item.value())));
      return values.isEmpty() ? null : values;
    }

    @Override
    public void merge(AggregateState piece) {
      ((Collected) piece).items.forEach(item -> copies.merge(item, 1, Integer::sum));
    }

    @Override
    public void remove(AggregateState piece) {
      for (Placed item : ((Collected) piece).items) {
        copies.computeIfPresent(item, (same, count) -> count == 1 ? null : count - 1);
      }
    }
  }
}
