package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.util.VarInt;

/** The number of inputs. */
@Internal
public final class InputCount implements AggregateState {
  private long count;

  public long count() {
    return count;
  }

  @Override
  public void add(Object input, Event<?> event) {
    count++;
  }

  @Override
  public void merge(AggregateState other) {
    count += ((InputCount) other).count;
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    VarInt.encode(count, out);
  }

  @Override
  public void decode(InputStream in) throws IOException {
    count = VarInt.decodeLong(in);
  }
}
