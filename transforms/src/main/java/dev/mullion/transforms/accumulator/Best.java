package dev.mullion.transforms.accumulator;

import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The values beside the least and the greatest rank, for {@code min_by} and {@code max_by}. Of
 * equal ranks the first in event order wins. An input is a list of a value and its rank.
 */
@Internal
public final class Best implements AggregateState {
  private record Candidate(Object rank, Placed value) {}

  private final ValueKind values;
  private final ValueKind ranks;
  private @Nullable Candidate least;
  private @Nullable Candidate greatest;

  Best(ValueKind values, ValueKind ranks) {
    this.values = values;
    this.ranks = ranks;
  }

  public @Nullable Object ofLeast() {
    return least == null ? null : least.value.value();
  }

  public @Nullable Object ofGreatest() {
    return greatest == null ? null : greatest.value.value();
  }

  public @Nullable Object leastRank() {
    return least == null ? null : least.rank;
  }

  public @Nullable Object greatestRank() {
    return greatest == null ? null : greatest.rank;
  }

  @Override
  public void add(Object input, Event<?> event) {
    List<?> pair = (List<?>) input;
    var candidate = new Candidate(pair.get(1), Placed.of(pair.get(0), event));
    least = further(least, candidate, -1);
    greatest = further(greatest, candidate, 1);
  }

  @Override
  public void merge(AggregateState other) {
    least = further(least, ((Best) other).least, -1);
    greatest = further(greatest, ((Best) other).greatest, 1);
  }

  private @Nullable Candidate further(
      @Nullable Candidate held, @Nullable Candidate offered, int direction) {
    if (held == null || offered == null) {
      return held == null ? offered : held;
    }
    int order = Integer.signum(ranks.compare(offered.rank, held.rank));
    boolean wins =
        order == 0 ? offered.value.compareTo(held.value, values) < 0 : order == direction;
    return wins ? offered : held;
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    encode(least, out);
    encode(greatest, out);
  }

  private void encode(@Nullable Candidate candidate, OutputStream out) throws IOException {
    ranks.encode(candidate == null ? null : candidate.rank, out);
    if (candidate != null) {
      candidate.value.encode(values, out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    least = decodeCandidate(in);
    greatest = decodeCandidate(in);
  }

  private @Nullable Candidate decodeCandidate(InputStream in) throws IOException {
    Object rank = ranks.decode(in);
    return rank == null ? null : new Candidate(rank, Placed.decode(values, in));
  }
}
