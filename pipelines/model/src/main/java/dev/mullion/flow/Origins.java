package dev.mullion.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.sink.ResultIds;
import dev.mullion.source.Fingerprint;
import dev.mullion.source.Identity;
import dev.mullion.source.PartOrigins;
import dev.mullion.transforms.event.Position;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says where a row came from, and so what its {@code result_id} is, from its position alone.
 *
 * <p>A record's position holds its source, part and offset, and where those do not tell it from
 * every other, a {@link Fingerprint}. A row that a step made, such as a window's, has a label in
 * its position's suffix: {@code totals|["ann"]|0|60000}, ended by a zero byte. Positions survive
 * every stateless step, so ids do too, whatever {@code select} drops. Users' tables hold these ids,
 * so their form is fixed.
 */
public final class Origins implements Serializable {
  private static final long serialVersionUID = 1;
  static final long LABELLED = -1;
  static final String BAR = "|";

  private final List<PartOrigins> sources;

  /** Takes each source's origins, in the job's order. */
  public Origins(List<PartOrigins> sources) {
    this.sources = List.copyOf(sources);
  }

  /** The position of the one row that {@code step} makes for {@code key} and {@code which}. */
  public static Position ofResult(String step, Key key, String which) {
    return labelled(0, step + BAR + key + BAR + which);
  }

  /** The position of a row about a span of time, in epoch milliseconds. */
  public static Position ofResult(String step, Key key, long start, long end) {
    return ofResult(step, key, start + BAR + end);
  }

  /**
   * The same for a key of these {@linkplain KeyFields#kindsOf kinds}. If its numbers were written
   * as {@code 7.0} is, that spelling makes the row's {@linkplain ResultIds#formerOf former id}.
   */
  public static Position ofResult(String step, Key key, long kinds, String which) {
    Key written = KeyFields.asWritten(key, kinds);
    if (written.equals(key)) {
      return ofResult(step, key, which);
    }
    return labelled(
        0, step + BAR + new Identity(written.toString(), key.toString()).pack() + BAR + which);
  }

  /** The same, for a row about a span of time. */
  public static Position ofResult(String step, Key key, long kinds, long start, long end) {
    return ofResult(step, key, kinds, start + BAR + end);
  }

  /** A position with any label. Such positions sort by {@code order}, and then by label. */
  public static Position labelled(long order, String label) {
    return Position.of(LABELLED, order).then((label + '\0').getBytes(UTF_8));
  }

  /** {@code file:line}, {@code topic/partition@offset}, or the label of a step's result. */
  public String describe(Position position) {
    return position.partition() == LABELLED
        ? Derivation.readLabel(ByteBuffer.wrap(position.suffix())).byOrigin()
        : sourceOf(position).describe((int) position.partition(), position.offset());
  }

  /**
   * What tells the row from every other, to be made part of another row's label. It is {@linkplain
   * Identity#pack packed}, and so not for showing.
   */
  public String identify(Position position) {
    return identityOf(position).pack();
  }

  /** The ids of the rows of the step, source or stream named {@code from}. */
  public ResultIds idsOf(String from) {
    return new Ids(this, from + BAR);
  }

  private Identity identityOf(Position position) {
    ByteBuffer suffix = ByteBuffer.wrap(position.suffix());
    if (position.partition() == LABELLED) {
      return Derivation.of(Derivation.readLabel(suffix), 0, suffix);
    }
    String origin = describe(position);
    if (Fingerprint.isAt(suffix, 0)) {
      Fingerprint fingerprint = Derivation.readFingerprint(suffix);
      String id = Fingerprint.id(fingerprint.hash(), position.offset());
      return Derivation.of(new Identity(origin, id), fingerprint.end(), suffix);
    }
    String id = sourceOf(position).identify((int) position.partition(), position.offset());
    return Derivation.of(new Identity(origin, id), 0, suffix);
  }

  private PartOrigins sourceOf(Position position) {
    return sources.get((int) (position.partition() >> Integer.SIZE));
  }

  private record Ids(Origins origins, String prefix) implements ResultIds {
    @Override
    public String of(Position position) {
      return prefixed(origins.identityOf(position).unique());
    }

    @Override
    public @Nullable String formerOf(Position position) {
      Identity identity = origins.identityOf(position);
      return identity.byOrigin().equals(identity.unique()) ? null : prefixed(identity.byOrigin());
    }

    private String prefixed(String id) {
      return id.startsWith(prefix) ? id : prefix + id;
    }

    @Override
    public Session sessionOf(Position position) {
      String label = Derivation.readLabel(ByteBuffer.wrap(position.suffix())).unique();
      int beforeEnd = label.lastIndexOf(BAR);
      int beforeStart = label.lastIndexOf(BAR, beforeEnd - 1);
      String key = label.substring(0, beforeStart);
      return new Session(
          prefixed(key),
          Long.parseLong(label.substring(beforeStart + 1, beforeEnd)),
          Long.parseLong(label.substring(beforeEnd + 1)));
    }
  }
}
