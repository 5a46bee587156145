package dev.mullion.source.sequence;

import dev.mullion.source.Demand;
import dev.mullion.source.Source;

/** A source whose records are a {@link Sequence}, and so can be another source's history. */
public interface SequenceSource extends Source {
  SequenceReads reads(Demand demand);
}
