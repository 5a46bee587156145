package dev.mullion.cluster.campaign;

import java.util.Locale;

/** A real fault of the kind that the audit is there to find. */
enum Plant {
  /** The HTTP receiver says that it has taken some batches, and keeps nothing of them. */
  LOST_ROWS,
  /** The job comes back without its state, at the end of its topic. */
  SKIPPED_INPUT,
  /** The job comes back without its state, at the beginning of its topic. */
  REPEATED_INPUT,
  /** The job comes back without the record of what it wrote after its checkpoint. */
  LOST_JOURNAL;

  /** As the command line spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
