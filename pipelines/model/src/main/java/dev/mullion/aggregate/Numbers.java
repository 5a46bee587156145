package dev.mullion.aggregate;

import dev.mullion.row.Wire;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.util.VarInt;

/** Every input, for exact percentiles. They are sorted only when one is asked for. */
final class Numbers implements State.Growing, Ranked {
  private final List<BigDecimal> numbers = new ArrayList<>();

  /**
   * The numbers in order, until one is added. A copy, since a checkpoint may be encoding the list.
   */
  private List<BigDecimal> sorted = List.of();

  List<BigDecimal> all() {
    return numbers;
  }

  @Override
  public long size() {
    return numbers.size();
  }

  @Override
  public BigDecimal at(long index) {
    if (sorted.size() != numbers.size()) {
      sorted = numbers.stream().sorted().toList();
    }
    return sorted.get((int) index);
  }

  @Override
  public void add(Object input, Event<?> event) {
    numbers.add((BigDecimal) input);
  }

  @Override
  public void merge(State other) {
    numbers.addAll(((Numbers) other).numbers);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    VarInt.encode(numbers.size(), out);
    for (BigDecimal number : numbers) {
      Wire.writeDecimal(number, out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    for (int left = VarInt.decodeInt(in); left > 0; left--) {
      numbers.add(Wire.readDecimal(in));
    }
  }

  @Override
  public Tally newTally() {
    return new RankTree();
  }
}
