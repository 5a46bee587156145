package dev.mullion.source.file;

import dev.mullion.format.DeclaredFields;
import dev.mullion.format.Projection;
import dev.mullion.format.TypedFile;
import dev.mullion.format.TypedFile.Split;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import dev.mullion.time.TimeField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@link TypedFiles}, one file after another. A mark's line is the number of the next
 * row. Its offset is that of the split that begins with this row, or 0 if that is not known.
 */
record TypedRecords(
    TypedFiles input, Projection fields, @Nullable TimeField time, DeclaredFields declared)
    implements Sequence {
  @Override
  public Cursor open(Mark from, Mark to) {
    return new TypedCursor(this, from, to);
  }

  @Override
  public long size() {
    return input.files().stream().mapToLong(InputFile::size).sum();
  }

  /** Small files share a piece, and a large one is cut between its row groups or blocks. */
  @Override
  public List<Mark> cuts(long bytes) {
    List<Mark> cuts = new ArrayList<>();
    long gathered = 0;
    for (int part = 0; part < input.files().size(); part++) {
      long size = input.files().get(part).size();
      if (part > 0 && gathered + size / 2 >= bytes) {
        cuts.add(Mark.startOf(part));
        gathered = 0;
      }
      long lastCut = 0;
      for (Split split : size > bytes ? splitsOf(part) : List.<Split>of()) {
        // Going by multiples keeps the pieces' ends from drifting past each worker's share.
        if (split.firstRow() > 0 && split.offset() / bytes > lastCut / bytes) {
          cuts.add(new Mark(part, split.offset(), split.firstRow() + 1));
          lastCut = split.offset();
          gathered = 0;
        }
      }
      gathered += size - lastCut;
    }
    return cuts;
  }

  @Override
  public PartOrigins origins() {
    return FileRecords.originsOf(input.files());
  }

  private List<Split> splitsOf(int part) {
    try (TypedFile file = input.open(part)) {
      return file.splits();
    } catch (IOException e) {
      throw input.failure(part, e);
    }
  }
}
