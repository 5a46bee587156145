package dev.mullion.aggregate;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import org.apache.beam.sdk.util.VarInt;

/** The number of inputs. */
final class InputCount implements State {
  private long count;

  BigDecimal count() {
    return BigDecimal.valueOf(count);
  }

  @Override
  public void add(Object input, Event<?> event) {
    count++;
  }

  @Override
  public void merge(State other) {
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
