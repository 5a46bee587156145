package dev.mullion.transforms.accumulator;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** How a state stores and orders the values that it holds as they came. */
@Internal
public interface ValueKind extends Serializable {
  void encode(@Nullable Object value, OutputStream out) throws IOException;

  @Nullable Object decode(InputStream in) throws IOException;

  /** An order that depends on the values alone. */
  int compare(Object a, Object b);
}
