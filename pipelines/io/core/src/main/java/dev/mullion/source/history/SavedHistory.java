package dev.mullion.source.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * How far one split of a source with a history has come. Savepoints hold it as JSON, by these
 * names.
 *
 * @param until the handover, in epoch milliseconds
 * @param files what the files' reader saved, or null once the split has none left to read
 * @param hasLoaded whether this is the split that reads the files, and it has read them all
 * @param live what the live input's reader saved
 */
public record SavedHistory(long until, @Nullable String files, boolean hasLoaded, String live) {
  private static final String PREFIX = "history ";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Whether a split that saved this text had a history. */
  public static boolean isOne(String saved) {
    return saved.startsWith(PREFIX);
  }

  static SavedHistory parse(String saved) {
    try {
      return JSON.readValue(saved.substring(PREFIX.length()), SavedHistory.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  String text() {
    return PREFIX + JSON.valueToTree(this);
  }
}
