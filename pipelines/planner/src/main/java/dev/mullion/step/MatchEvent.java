package dev.mullion.step;

import dev.mullion.aggregate.Inputs;
import dev.mullion.row.ValueCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code match} step needs of a row, with a value for each name of its pattern.
 *
 * @param taken what the aggregates need if the name takes the row, or null if it cannot
 * @param lagged what the name's {@code lag} calls remember of the row, or null if it has none
 * @param own the fields that definitions with {@code lag} read, which they do after the shuffle
 */
public record MatchEvent(
    List<@Nullable Inputs> taken, List<@Nullable Inputs> lagged, List<@Nullable Object> own) {

  /** Savepoints hold this encoding. */
  public static Coder<MatchEvent> coder() {
    return new MatchEventCoder();
  }

  private static final class MatchEventCoder extends AtomicCoder<MatchEvent> {
    private static final long serialVersionUID = 1;
    private static final Coder<List<@Nullable Inputs>> INPUTS =
        ListCoder.of(NullableCoder.of(Inputs.coder()));
    private static final Coder<List<@Nullable Object>> VALUES = ListCoder.of(ValueCoder.of());

    @Override
    public void encode(MatchEvent event, OutputStream out) throws IOException {
      INPUTS.encode(event.taken, out);
      INPUTS.encode(event.lagged, out);
      VALUES.encode(event.own, out);
    }

    @Override
    public MatchEvent decode(InputStream in) throws IOException {
      return new MatchEvent(INPUTS.decode(in), INPUTS.decode(in), VALUES.decode(in));
    }
  }
}
