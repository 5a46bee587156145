package dev.mullion.run;

import dev.mullion.plan.SavedJob;

/** What a run starts from. */
public sealed interface Resumption {
  /** No state. */
  record Anew() implements Resumption {}

  /** A checkpoint or savepoint. */
  record From(SavedJob saved) implements Resumption {}

  /** One that only the cluster can read, and so must check against the job as it is written. */
  record Unread() implements Resumption {}
}
