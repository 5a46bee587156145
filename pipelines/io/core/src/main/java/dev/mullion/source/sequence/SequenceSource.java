package dev.mullion.source.sequence;

import dev.mullion.job.JobException;
import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import java.util.List;
import java.util.Optional;

/** A source whose records are a {@link Sequence}, and so can be another source's history. */
public interface SequenceSource extends Source {
  SequenceReads reads(Demand demand);

  /** Refuses other files than were being read, before any worker would. */
  @Override
  default Optional<Start> start(Demand demand, List<String> saved) {
    for (String text : saved) {
      SequenceReads reads = reads(demand);
      SavedSequence place = SavedSequence.parse(text);
      if (!place.fits(place.restore(reads.sequence()))) {
        throw new JobException(SavedSequence.misfitOf(reads.source().name()));
      }
    }
    return Optional.empty();
  }
}
