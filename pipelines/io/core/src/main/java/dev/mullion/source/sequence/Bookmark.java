package dev.mullion.source.sequence;

import org.jspecify.annotations.Nullable;

/**
 * A place in a sequence, with evidence that a later run has the same records before it. Savepoints
 * hold it as JSON, by these names.
 *
 * @param witness a record shortly before the mark, if one is known
 */
record Bookmark(Mark mark, @Nullable Witness witness) {
  static final Bookmark START = new Bookmark(Mark.START, null);
  static final Bookmark END = new Bookmark(Mark.END, null);

  /** The record that ends at {@code end}, and that a cursor from {@code from} soon comes to. */
  record Witness(Mark from, Mark end, long hash) {}

  /** The place to which {@code cursor} has read on from here. */
  Bookmark movedTo(Sequence.Cursor cursor) {
    Mark now = cursor.mark();
    // Between two parts a cursor has no record at hand.
    return new Bookmark(now, now.offset() == 0 ? witness : new Witness(mark, now, cursor.hash()));
  }

  /** Whether {@code sequence} has the witness where it was. */
  boolean fits(Sequence sequence) {
    // A pipe cannot be opened twice.
    if (witness == null || sequence.size() == 0) {
      return true;
    }
    try (Sequence.Cursor cursor = sequence.open(witness.from(), Mark.END)) {
      while (cursor.next() != null && cursor.part() <= witness.end().part()) {
        Mark now = cursor.mark();
        if (now.part() == witness.end().part() && now.offset() >= witness.end().offset()) {
          return now.equals(witness.end()) && cursor.hash() == witness.hash();
        }
      }
      return false;
    }
  }
}
