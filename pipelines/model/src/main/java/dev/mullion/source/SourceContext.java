package dev.mullion.source;

import dev.mullion.job.Redactor;
import java.io.Serializable;
import java.time.ZoneId;

/**
 * What a source knows of its job.
 *
 * @param name the source's name in the job
 * @param index its place among the job's sources, from 0
 * @param zone the job's zone
 * @param redactor for error text that a client library wrote
 */
public record SourceContext(String name, int index, ZoneId zone, Redactor redactor)
    implements Serializable {
  /** The partition of the {@code Position}s of this source's {@code part}-th file or partition. */
  public long partition(int part) {
    return (long) index << Integer.SIZE | part;
  }
}
