package dev.mullion.aggregate;

import dev.mullion.row.ValueCoder;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values beside the least and the greatest rank, for {@code min_by} and {@code max_by}. Of
 * equal ranks the first in event order wins. An input is a list of a value and its rank.
 */
final class Best implements State {
  /** Stands in a result's place if ranks have no order between them. No row holds such a list. */
  private static final String MIXED = "\0mixed";

  private record Candidate(Object rank, Placed value) {}

  private @Nullable Candidate least;
  private @Nullable Candidate greatest;

  @Nullable Object ofLeast() {
    return valueOf(least);
  }

  @Nullable Object ofGreatest() {
    return valueOf(greatest);
  }

  private @Nullable Object valueOf(@Nullable Candidate chosen) {
    if (chosen == null || least == null || greatest == null) {
      return null;
    }
    return Extremes.areOfOneKind(least.rank, greatest.rank)
        ? chosen.value.value()
        : List.of(MIXED, least.rank, greatest.rank);
  }

  static void refuseMixed(@Nullable Object result, String call) {
    if (result instanceof List<?> list && list.size() == 3 && MIXED.equals(list.get(0))) {
      Extremes.refuseMixed(list.subList(1, 3), call);
    }
  }

  @Override
  public void add(Object input, Event<?> event) {
    List<?> pair = (List<?>) input;
    var candidate = new Candidate(pair.get(1), Placed.of(pair.get(0), event));
    least = further(least, candidate, -1);
    greatest = further(greatest, candidate, 1);
  }

  @Override
  public void merge(State other) {
    least = further(least, ((Best) other).least, -1);
    greatest = further(greatest, ((Best) other).greatest, 1);
  }

  private static @Nullable Candidate further(
      @Nullable Candidate held, @Nullable Candidate offered, int direction) {
    if (held == null || offered == null) {
      return held == null ? offered : held;
    }
    int order = Integer.signum(Extremes.compare(offered.rank, held.rank));
    boolean wins = order == 0 ? offered.value.compareTo(held.value) < 0 : order == direction;
    return wins ? offered : held;
  }

  @Override
  public void encode(OutputStream out) throws IOException {
    encode(least, out);
    encode(greatest, out);
  }

  private static void encode(@Nullable Candidate candidate, OutputStream out) throws IOException {
    ValueCoder.of().encode(candidate == null ? null : candidate.rank, out);
    if (candidate != null) {
      candidate.value.encode(out);
    }
  }

  @Override
  public void decode(InputStream in) throws IOException {
    least = decodeCandidate(in);
    greatest = decodeCandidate(in);
  }

  private static @Nullable Candidate decodeCandidate(InputStream in) throws IOException {
    Object rank = ValueCoder.of().decode(in);
    return rank == null ? null : new Candidate(rank, Placed.decode(in));
  }
}
