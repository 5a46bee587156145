package dev.mullion.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.plan.JobPlan;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Tells one job from another that keeps its checkpoints in the same folder. Checkpoints hold it as
 * JSON, by these names.
 *
 * @param name {@code --jobName}, or else the job file's name without its extension
 * @param command a digest of the file's real path and the {@code --set} values; empty if {@code
 *     --jobName} alone tells the job
 */
public record JobIdentity(String name, String command) implements Serializable {
  static JobIdentity of(JobPlan job, BeamOptions beam) {
    if (beam.given().contains("jobName")) {
      return new JobIdentity(beam.options().getJobName(), "");
    }
    try {
      StringBuilder command = new StringBuilder(job.file().toFile().getCanonicalPath());
      new TreeMap<>(job.parameters())
          .forEach((name, value) -> command.append('\0').append(name).append('=').append(value));
      return new JobIdentity(job.name(), digest(command.toString()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Names this job with its checkpoints in {@code folder}, in letters that suit any file name. */
  public String in(String folder) {
    return digest(name + '\0' + command + '\0' + folder);
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }
}
