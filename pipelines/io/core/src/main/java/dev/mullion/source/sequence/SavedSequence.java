package dev.mullion.source.sequence;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.time.WatermarkTracker;
import java.io.UncheckedIOException;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * How far a sequence has been read as a stream. Savepoints hold it as JSON, by these names.
 *
 * @param state that of a {@link StatefulSequence}
 * @param formerPart set if the stream began in format 1, where it is the file name of the part that
 *     was being read. Until the stream reads on, that stands in for a witness.
 * @param plainIds whether the stream began in format 1, whose ids have no fingerprints
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record SavedSequence(
    Bookmark place,
    WatermarkTracker.State watermark,
    @Nullable JsonNode state,
    @Nullable String formerPart,
    boolean plainIds) {
  static final SavedSequence START =
      new SavedSequence(Bookmark.START, WatermarkTracker.State.INITIAL, null, null, false);

  private static final ObjectMapper JSON = new ObjectMapper();

  static SavedSequence parse(String json) {
    try {
      return JSON.readValue(json, SavedSequence.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static @Nullable JsonNode stateOf(Sequence sequence) {
    return sequence instanceof StatefulSequence stateful ? stateful.state() : null;
  }

  /** The part's name without its folder, which depends on how the command was typed. */
  static String fileNameOf(Sequence sequence, int part) {
    return FilenameUtils.getName(sequence.origins().describe(part, 0));
  }

  String toJson() {
    return JSON.valueToTree(this).toString();
  }

  /** The job's {@code sequence} as this stream has been reading it. */
  Sequence restore(Sequence sequence) {
    return state != null && sequence instanceof StatefulSequence stateful
        ? stateful.withState(state)
        : sequence;
  }

  /** What to say where the mark no longer {@link #fits}. */
  static String misfitOf(String source) {
    return "the source %s cannot go on from its checkpoint: its files are not the ones that it had begun to read. Put those back at their paths, or add --fresh to start anew"
        .formatted(source);
  }

  /** Whether the mark still names the same place. It may read a batch of records. */
  boolean fits(Sequence sequence) {
    return formerPart == null
        ? place.fits(sequence)
        : formerPart.equals(fileNameOf(sequence, place.mark().part()));
  }
}
