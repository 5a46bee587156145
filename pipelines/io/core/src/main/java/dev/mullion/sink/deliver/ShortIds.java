package dev.mullion.sink.deliver;

import dev.mullion.sink.ResultIds;
import dev.mullion.transforms.event.Position;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Ids that fit an index. An id holds its key, and PostgreSQL refuses an entry of over 2,704 bytes,
 * so one event with a long key would otherwise stop a job for good.
 */
public record ShortIds(ResultIds full) implements ResultIds {
  private static final int MOST_CHARACTERS = 600;

  public static String shorten(String id) {
    if (id.length() <= MOST_CHARACTERS) {
      return id;
    }
    String hash = "#" + DigestUtils.sha256Hex(id);
    return id.substring(0, MOST_CHARACTERS - hash.length()) + hash;
  }

  @Override
  public String of(Position position) {
    return shorten(full.of(position));
  }

  @Override
  public @Nullable String formerOf(Position position) {
    String former = full.formerOf(position);
    return former == null ? null : shorten(former);
  }

  @Override
  public Session sessionOf(Position position) {
    Session session = full.sessionOf(position);
    return new Session(shorten(session.key()), session.start(), session.end());
  }
}
