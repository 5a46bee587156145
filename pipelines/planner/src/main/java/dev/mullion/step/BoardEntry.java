package dev.mullion.step;

import dev.mullion.transforms.Leaderboard;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * One pane, as a live {@code top} ranks it.
 *
 * @param id the same for all panes of a window's row
 * @param group the row's key in the {@code top} step
 * @param score empty if the pane takes its row off the board
 */
public record BoardEntry(String id, long revision, String group, List<@Nullable Object> score) {
  public boolean withdraws() {
    return score.isEmpty();
  }

  /** Savepoints hold this encoding. */
  public static Coder<BoardEntry> coder() {
    return new BoardEntryCoder();
  }

  /** Tells the library how to read entries. */
  public record EntryScoring(Scores scores) implements Leaderboard.Scoring<Keyed<BoardEntry>> {
    @Override
    public String idOf(Keyed<BoardEntry> entry) {
      return entry.value().id();
    }

    @Override
    public long revisionOf(Keyed<BoardEntry> entry) {
      return entry.value().revision();
    }

    @Override
    public int compare(Keyed<BoardEntry> a, Keyed<BoardEntry> b) {
      return scores.compare(a.value().score(), b.value().score());
    }

    @Override
    public boolean withdraws(Keyed<BoardEntry> entry) {
      return entry.value().withdraws();
    }

    @Override
    public String groupOf(Keyed<BoardEntry> entry) {
      return entry.value().group();
    }
  }

  private static final class BoardEntryCoder extends AtomicCoder<BoardEntry> {
    private static final long serialVersionUID = 1;

    @Override
    public void encode(BoardEntry entry, OutputStream out) throws IOException {
      StringUtf8Coder.of().encode(entry.id, out);
      VarInt.encode(entry.revision, out);
      StringUtf8Coder.of().encode(entry.group, out);
      Scores.coder().encode(entry.score, out);
    }

    @Override
    public BoardEntry decode(InputStream in) throws IOException {
      return new BoardEntry(
          StringUtf8Coder.of().decode(in),
          VarInt.decodeLong(in),
          StringUtf8Coder.of().decode(in),
          Scores.coder().decode(in));
    }
  }
}
