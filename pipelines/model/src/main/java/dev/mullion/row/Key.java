package dev.mullion.row;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.util.VarInt;
import org.jspecify.annotations.Nullable;

/**
 * The {@linkplain Values#keyText text} of a row's key fields, so that JSON {@code 7} and CSV {@code
 * 7} are one key. Null is a key like any other. Keys sort by text, field by field, nulls first.
 *
 * <p>{@link KeyFields} makes keys from rows, and turns them back into values.
 */
public final class Key implements Comparable<Key>, Serializable {
  private static final @Nullable String[] NO_MORE = {};
  private static final Pattern FRACTION = Pattern.compile("-?[0-9]{1,1000}\\.[0-9]{1,1000}");
  private static final Comparator<@Nullable String> TEXT_ORDER =
      Comparator.nullsFirst(Comparator.naturalOrder());

  /** The key of a step that has no key fields. */
  public static final Key NONE = new Key(0, null, NO_MORE);

  // Most keys have one field, which then needs no array of its own.
  private final int size;
  private final @Nullable String first;
  private final @Nullable String[] more;

  private Key(int size, @Nullable String first, @Nullable String[] more) {
    this.size = size;
    this.first = first;
    this.more = more;
  }

  public static Key of(@Nullable String text) {
    return new Key(1, text, NO_MORE);
  }

  static Key ofAll(@Nullable String... texts) {
    return texts.length == 0
        ? NONE
        : new Key(texts.length, texts[0], Arrays.copyOfRange(texts, 1, texts.length));
  }

  /** A deterministic coder that is consistent with equals. Savepoints hold its encoding. */
  public static Coder<Key> coder() {
    return KeyCoder.INSTANCE;
  }

  public int size() {
    return size;
  }

  public @Nullable String text(int index) {
    return Objects.checkIndex(index, size) == 0 ? first : more[index - 1];
  }

  public List<@Nullable String> texts() {
    @Nullable String[] texts = new String[size];
    Arrays.setAll(texts, this::text);
    return Collections.unmodifiableList(Arrays.asList(texts));
  }

  /** Whether any field is null, in which case the key joins nothing. */
  public boolean hasNull() {
    for (int i = 0; i < size; i++) {
      if (text(i) == null) {
        return true;
      }
    }
    return false;
  }

  /** This key, without the zeros that end the fraction of any text that spells a number. */
  public Key withoutPadding() {
    @Nullable String[] texts = new String[size];
    for (int i = 0; i < size; i++) {
      String text = text(i);
      boolean padded = text != null && text.endsWith("0") && FRACTION.matcher(text).matches();
      texts[i] = padded ? Padding.stripped(new BigDecimal(text)).toPlainString() : text;
    }
    return ofAll(texts);
  }

  @Override
  public int compareTo(Key other) {
    int order = TEXT_ORDER.compare(first, other.first);
    if (order == 0) {
      order = Arrays.compare(more, other.more, TEXT_ORDER);
    }
    return order != 0 ? order : Integer.compare(size, other.size);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that
        && size == that.size
        && Objects.equals(first, that.first)
        && Arrays.equals(more, that.more);
  }

  @Override
  public int hashCode() {
    int hash = Objects.hashCode(first);
    for (String text : more) {
      // Not 31: with the factor that strings use, ("a1", "b2") and ("a2", "a2") would collide.
      hash = hash * 0x9E3779B1 + Objects.hashCode(text);
    }
    return hash;
  }

  /** A JSON array of the texts, which differs whenever keys do. Sinks store it in ids. */
  @Override
  public String toString() {
    return size == 1 && first != null && needsNoEscape(first)
        ? "[\"" + first + "\"]"
        : Values.keyText(texts());
  }

  /** Every window's row has its key in its id, so the usual key is spared a JSON generator. */
  private static boolean needsNoEscape(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        return false;
      }
    }
    return true;
  }

  private static final class KeyCoder extends AtomicCoder<Key> {
    private static final long serialVersionUID = 1;
    static final KeyCoder INSTANCE = new KeyCoder();

    @Override
    public void encode(Key key, OutputStream out) throws IOException {
      VarInt.encode(key.size, out);
      for (int i = 0; i < key.size; i++) {
        ValueCoder.of().encode(key.text(i), out);
      }
    }

    @Override
    public Key decode(InputStream in) throws IOException {
      int size = VarInt.decodeInt(in);
      if (size == 0) {
        return NONE;
      }
      String first = (String) ValueCoder.of().decode(in);
      @Nullable String[] more = size == 1 ? NO_MORE : new String[size - 1];
      for (int i = 0; i < more.length; i++) {
        more[i] = (String) ValueCoder.of().decode(in);
      }
      return new Key(size, first, more);
    }

    @Override
    public boolean consistentWithEquals() {
      return true;
    }
  }
}
