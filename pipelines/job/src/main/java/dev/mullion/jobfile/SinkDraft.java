package dev.mullion.jobfile;

import dev.mullion.job.Settings;
import dev.mullion.plan.PlannedSink;
import dev.mullion.sink.Sink;
import java.util.Set;

/** One of a job's sinks, while the job is being read. */
record SinkDraft(
    String name, Settings settings, String from, StreamDraft stream, Sink sink, long emitFrom) {
  PlannedSink plan(Set<String> typed) {
    return new PlannedSink(
        name, from, stream.shape(), stream.fields().schema(typed), sink, emitFrom);
  }
}
