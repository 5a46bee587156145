package dev.mullion.run;

import dev.mullion.storage.S3Store;
import dev.mullion.transforms.event.Timing;
import java.util.Map;
import java.util.Set;

/**
 * What a runner needs to know of a job to choose its settings, and to find its checkpoint.
 *
 * @param kind the least that any of its sources promises
 * @param sources each source's name, and its topic or else its kind
 * @param statefulSteps each stateful step's name, and the settings that give its state its meaning,
 *     as {@code window -> {type: fixed, size: 1m}}; a resumed job's must be the same
 * @param givenOptions the names of the Beam options on the command line, which tuning leaves alone
 * @param fresh whether to start anew though there is a checkpoint
 * @param s3 the store that the job's {@code s3://} paths are in
 */
public record JobProfile(
    JobIdentity identity,
    Timing.Kind kind,
    Map<String, String> sources,
    Map<String, Map<String, String>> statefulSteps,
    Set<String> givenOptions,
    boolean fresh,
    S3Store s3) {}
