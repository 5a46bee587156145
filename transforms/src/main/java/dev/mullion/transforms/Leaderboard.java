package dev.mullion.transforms;

import dev.mullion.transforms.engine.OperationFactory;
import dev.mullion.transforms.event.EventCoder;
import dev.mullion.transforms.event.ValueHolderCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.util.VarInt;

/**
 * Ranks entries whose values keep changing, such as the early panes of a window. It is {@link
 * TopRanks} for {@link Results#output}: a key's events at one instant make a board, and each event
 * replaces the one with its id and a lower revision.
 *
 * <p><b>Guarantee.</b> As events arrive, {@link Results#output} gets a place for each entry of rank
 * n or less whose value or rank changed, and a retraction for each that left. With n = 1, the
 * events a = 5, b = 7 and b = 2 give a at rank 1; then a retracted and b at rank 1; then b
 * retracted and a at rank 1. So a reader that keeps each id's highest revision always has the top.
 * Events that arrive together are ranked together. When the watermark passes the instant, {@link
 * Results#finals} gets the top as it then stands. Ranks are those of SQL's {@code RANK}.
 *
 * <p><b>Late events.</b> An event behind the watermark goes to {@link Results#late}.
 *
 * <p><b>Cost.</b> With m entries, an event or a result takes O(log m) state accesses, and a change
 * to the top O(n) more. State is each entry's newest value, since any may yet rise to the top.
 */
public final class Leaderboard extends Stateful<Leaderboard> {
  /** How to read the values that are ranked. */
  public interface Scoring<V> extends Serializable {
    /** What the value is the newest word on. */
    String idOf(V value);

    /** Orders the values of one id. It is not negative. */
    long revisionOf(V value);

    /** Positive if {@code a} ranks above {@code b}, and zero if they tie. */
    int compare(V a, V b);

    /** Whether the value takes its id off the board. It is then neither compared nor grouped. */
    default boolean withdraws(V value) {
      return false;
    }

    /** Each group of a board has a top of its own. An id may move between groups. */
    default String groupOf(V value) {
      return "";
    }
  }

  /**
   * An entry's place on its board.
   *
   * @param revision orders the places of one id, and those of one rank; it grows with the revisions
   *     of the key's entries
   * @param retracted whether the entry has left the top, where it had this value and rank
   */
  public record Place<V>(V value, long rank, long revision, boolean retracted) {
    public static <V> Coder<Place<V>> coder(Coder<V> valueCoder) {
      return new PlaceCoder<>(valueCoder);
    }
  }

  private final int n;
  private final StepOptions options;

  private Leaderboard(int n, StepOptions options) {
    this.n = n;
    this.options = options;
  }

  public static Leaderboard upTo(int n) {
    return new Leaderboard(TopRanks.requireRank(n), StepOptions.DEFAULTS);
  }

  public <K, V> PerKey<K, V, Place<V>> perKey(Scoring<V> scoring) {
    return transform(
        "Leaderboard",
        scoring,
        input ->
            new OperationFactory.Made<>(
                new LiveRanking<>(n, scoring, !input.isBatch(), EventCoder.of(input.valueCoder())),
                Place.coder(input.valueCoder())));
  }

  @Override
  StepOptions options() {
    return options;
  }

  @Override
  Leaderboard with(StepOptions changed) {
    return new Leaderboard(n, changed);
  }

  @Override
  void show(DisplayData.Builder display) {
    display.add(DisplayData.item("n", n));
  }

  private static final class PlaceCoder<V> extends ValueHolderCoder<Place<V>, V> {
    private static final long serialVersionUID = 1;

    PlaceCoder(Coder<V> valueCoder) {
      super(valueCoder);
    }

    @Override
    public void encode(Place<V> place, OutputStream out) throws IOException {
      valueCoder().encode(place.value(), out);
      VarInt.encode(place.rank(), out);
      VarInt.encode(place.revision(), out);
      out.write(place.retracted() ? 1 : 0);
    }

    @Override
    public Place<V> decode(InputStream in) throws IOException {
      return new Place<>(
          valueCoder().decode(in), VarInt.decodeLong(in), VarInt.decodeLong(in), in.read() == 1);
    }
  }
}
