package dev.mullion.flink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.plan.JobHistory;
import dev.mullion.run.JobIdentity;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job file, as its checkpoints' {@link StateManifest} holds it.
 *
 * @param id the same through Flink's own restarts
 */
record RunRecord(JobIdentity job, String id, JobHistory history) implements Serializable {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** Null if no job file made the checkpoint, or if it is of format 1. */
  static @Nullable RunRecord in(StateManifest manifest) {
    return MAPPER.convertValue(manifest.run(), RunRecord.class);
  }

  JsonNode toJson() {
    return MAPPER.valueToTree(this);
  }
}
