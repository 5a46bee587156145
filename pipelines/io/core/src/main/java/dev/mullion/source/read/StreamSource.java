package dev.mullion.source.read;

import dev.mullion.source.Demand;
import dev.mullion.source.Source;

/** A source that is read by {@link SplitReader}s, and so can follow a history. */
public interface StreamSource extends Source {
  /** What {@link #read} would read. */
  SplitReader.Opener opener(Demand demand);
}
