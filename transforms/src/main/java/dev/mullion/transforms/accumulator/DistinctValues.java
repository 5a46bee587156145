package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.util.VarInt;

/** Each distinct input and how often it came, which tells when the last of it has left a range. */
@Internal
public final class DistinctValues implements AggregateState.Growing, AggregateState.Tally {
  private final Map<String, Long> counts = new HashMap<>();

  public long count() {
    return counts.size();
  }

  @Override
  public void add(Object input, Event<?> event) {
    change((String) input, 1);
  }

  @Override
  public void merge(AggregateState other) {
    ((DistinctValues) other).counts.forEach(this::change);
  }

  @Override
  public void remove(AggregateState piece) {
    ((DistinctValues) piece).counts.forEach((text, count) -> change(text, -count));
  }

  private void change(String text, long by) {
    counts.merge(text, by, (a, b) -> a + b == 0 ? null : a + b);
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    VarInt.encode(counts.size(), out);
    for (Map.Entry<String, Long> entry : counts.entrySet()) {
      Wire.writeText(entry.getKey(), out);
      VarInt.encode(entry.getValue(), out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    for (int left = VarInt.decodeInt(in); left > 0; left--) {
      change(Wire.readText(in), VarInt.decodeLong(in));
    }
  }

  @Override
  public Tally newTally() {
    return new DistinctValues();
  }
}
