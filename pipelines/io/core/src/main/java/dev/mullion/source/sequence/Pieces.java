package dev.mullion.source.sequence;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.io.BoundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the pieces of a sequence, one to a split, for the next step to read.
 *
 * <p>Runners deal splits evenly, whereas a shuffle of a few elements may send them all to one
 * worker. A split holds one element because Flink reads an unfinished split again from its start
 * after a failure, which would count its first records twice.
 */
final class Pieces extends BoundedSource<Pieces.Piece> {
  private static final long serialVersionUID = 1;

  /** Small enough that the workers finish together, large enough to repay a split's cost. */
  private static final long MOST_BYTES = 16 << 20;

  private static final long LEAST_BYTES = 1 << 20;

  /** The records between two marks. */
  record Piece(Mark from, Mark to) implements Serializable {}

  private final Piece piece;
  private final long bytes;

  /** Null once split, which keeps a long list of files out of every split. */
  private final @Nullable Sequence whole;

  Pieces(Sequence sequence) {
    this(new Piece(Mark.START, Mark.END), sequence.size(), sequence);
  }

  private Pieces(Piece piece, long bytes, @Nullable Sequence whole) {
    this.piece = piece;
    this.bytes = bytes;
    this.whole = whole;
  }

  @Override
  public List<Pieces> split(long desiredBytes, PipelineOptions options) {
    if (whole == null) {
      return List.of(this);
    }
    // A whole number of pieces makes up each worker's share.
    long share = Math.max(LEAST_BYTES, Math.min(desiredBytes, bytes));
    long pieceBytes = share / ((share + MOST_BYTES - 1) / MOST_BYTES);
    List<Mark> ends = new ArrayList<>(whole.cuts(pieceBytes));
    ends.add(Mark.END);

    List<Pieces> splits = new ArrayList<>();
    Mark from = Mark.START;
    for (Mark to : ends) {
      splits.add(new Pieces(new Piece(from, to), bytes / ends.size(), null));
      from = to;
    }
    return splits;
  }

  @Override
  public long getEstimatedSizeBytes(PipelineOptions options) {
    return Math.max(1, bytes);
  }

  @Override
  public Coder<Piece> getOutputCoder() {
    return SerializableCoder.of(Piece.class);
  }

  @Override
  public BoundedReader<Piece> createReader(PipelineOptions options) {
    return new BoundedReader<>() {
      @Override
      public boolean start() {
        return true;
      }

      @Override
      public boolean advance() {
        return false;
      }

      @Override
      public Piece getCurrent() {
        return piece;
      }

      @Override
      public Pieces getCurrentSource() {
        return Pieces.this;
      }

      @Override
      public void close() {}
    };
  }
}
