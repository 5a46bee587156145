package dev.mullion.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.transforms.accumulator.Wire;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * The field names of a {@link Row}, in order. Rows of one shape should share one instance: whatever
 * is worked out from a layout is remembered until another comes along.
 */
public final class Layout implements Serializable {
  public static final int ABSENT = -1;

  /** In place of a name's length in the encoding. Savepoints hold it. */
  private static final int TWINS_FOLLOW = -1;

  /**
   * Layouts made lately, so that equal ones are nearly always one instance and compare at once.
   * Threads race here harmlessly: a layout is immutable, and a lost entry is made again.
   */
  private static final @Nullable Layout[] RECENT = new Layout[256];

  private final List<String> names;
  private final List<String> twins;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> folded = new HashMap<>();
  private final int hash;
  private transient volatile byte @Nullable [] encoded;

  private Layout(List<String> names, List<String> twins) {
    this.names = names;
    this.twins = twins;
    this.hash = names.hashCode();
    for (int i = 0; i < names.size(); i++) {
      exact.putIfAbsent(names.get(i), i);
      folded.putIfAbsent(fold(names.get(i)), i);
    }
  }

  public static Layout of(List<String> names) {
    return of(names, List.of());
  }

  private static Layout of(List<String> names, List<String> twins) {
    int slot = Math.floorMod(names.hashCode() + twins.size(), RECENT.length);
    Layout layout = RECENT[slot];
    if (layout == null || !layout.names.equals(names) || !layout.twins.equals(twins)) {
      layout = new Layout(List.copyOf(names), twins);
      RECENT[slot] = layout;
    }
    return layout;
  }

  public static Layout of(String... names) {
    return of(List.of(names));
  }

  private Object readResolve() {
    return of(names, twins);
  }

  /** Reads what {@link #encoded} gave. */
  static Layout decode(byte[] encoded) throws IOException {
    List<String> names = new ArrayList<>();
    List<String> twins = new ArrayList<>();
    List<String> list = names;
    for (var in = new ByteArrayInputStream(encoded); in.available() > 0; ) {
      int length = VarInt.decodeInt(in);
      if (length == TWINS_FOLLOW) {
        list = twins;
      } else {
        list.add(new String(in.readNBytes(length), UTF_8));
      }
    }
    return of(names, List.copyOf(twins));
  }

  /**
   * This layout, in which each of {@code more} matches only as it is spelled, because another
   * spelling of it is another field. They may be paths, and need not be among the fields.
   */
  public Layout withTwins(Collection<String> more) {
    if (twins.containsAll(more)) {
      return this;
    }
    return of(names, Stream.concat(twins.stream(), more.stream()).distinct().sorted().toList());
  }

  /** The names that {@linkplain #withTwins match only as they are spelled}. */
  public List<String> twins() {
    return twins;
  }

  /** The form in which names match: composed, without letter case and surrounding spaces. */
  public static String fold(String name) {
    return Values.composed(name).replace('\u00a0', ' ').strip().toLowerCase(Locale.ROOT);
  }

  public List<String> names() {
    return names;
  }

  public String name(int index) {
    return names.get(index);
  }

  public int size() {
    return names.size();
  }

  /**
   * The field spelled exactly so; else, unless the name is a twin, the first that {@linkplain #fold
   * matches}; else ABSENT.
   */
  public int indexOf(String name) {
    Integer index = exact.get(name);
    if (index != null) {
      return index;
    }
    return twins.contains(name) ? ABSENT : folded.getOrDefault(fold(name), ABSENT);
  }

  /** This layout followed by those of {@code more} that match none of its fields. */
  public Layout plus(List<String> more) {
    List<String> all = new ArrayList<>(names);
    more.stream().filter(name -> indexOf(name) == ABSENT).forEach(all::add);
    return all.size() == names.size() ? this : of(all, twins);
  }

  /** The names as {@link RowCoder} writes them. The array is shared. */
  byte[] encoded() {
    byte[] bytes = encoded;
    if (bytes == null) {
      var out = new ByteArrayOutputStream();
      try {
        for (String name : names) {
          Wire.writeText(name, out);
        }
        if (!twins.isEmpty()) {
          VarInt.encode(TWINS_FOLLOW, out);
        }
        for (String twin : twins) {
          Wire.writeText(twin, out);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      bytes = out.toByteArray();
      encoded = bytes;
    }
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Layout that
            && hash == that.hash
            && names.equals(that.names)
            && twins.equals(that.twins));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return String.join(", ", names);
  }
}
