package dev.mullion.source;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What a job's steps and sinks need of a source's rows. The source adds its own time field.
 *
 * @param named each field as the job spells it, in order, and where it first does: {@code
 *     job.yaml:9}
 * @param wholeRows whether fields that the job does not name may be printed, and so must be kept
 * @param stopAtRejected whether a rejected row fails the run, so that reading past one is wasted
 * @param ids whether a sink writes ids, for which records need a {@link Fingerprint}
 */
public record Demand(
    Map<String, String> named, boolean wholeRows, boolean stopAtRejected, boolean ids)
    implements Serializable {
  public List<String> fields() {
    return List.copyOf(named.keySet());
  }
}
