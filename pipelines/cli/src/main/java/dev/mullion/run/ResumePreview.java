package dev.mullion.run;

import dev.mullion.plan.SavedJob;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a runner makes of a savepoint without resuming from it.
 *
 * @param refused the sources, steps and sinks because of which the job cannot resume
 * @param refusal what a run would be told, if it cannot
 */
public record ResumePreview(SavedJob saved, Set<String> refused, @Nullable String refusal) {}
