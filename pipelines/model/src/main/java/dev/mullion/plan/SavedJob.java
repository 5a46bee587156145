package dev.mullion.plan;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint or savepoint says of the job that made it.
 *
 * @param takenAt the wall clock, in epoch milliseconds
 * @param sources the names of its sources
 * @param steps its stateful steps, with the settings of their {@link StateFingerprint}s
 * @param history null in format 1
 * @param positions for each live source, what its readers saved
 */
public record SavedJob(
    long takenAt,
    Set<String> sources,
    Map<String, Map<String, String>> steps,
    @Nullable JobHistory history,
    Map<String, List<String>> positions)
    implements Serializable {}
