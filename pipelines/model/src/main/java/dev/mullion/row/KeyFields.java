package dev.mullion.row;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step's key fields: makes a row's {@link Key}, and turns a key back into values.
 *
 * <p>A key is only text, yet a JSON number should come out as a number. So the <em>kinds</em> of a
 * row's key values, packed in a long, travel beside the key. A field whose rows differ in kind
 * comes out as text. A number comes out as its rows wrote it: with its longest fraction, unless
 * some row had no zeros at the end of it.
 */
public final class KeyFields implements Serializable {
  private static final int KIND_BITS = 3;
  private static final long KIND_MASK = (1 << KIND_BITS) - 1;

  public static final int MAX_FIELDS = (Long.SIZE - 1) / KIND_BITS;

  /** The kinds of no rows at all, which {@link #mergeKinds} ignores. */
  public static final long NO_KINDS = -1;

  // Savepoints hold these codes.
  private static final int TEXT = 0;
  private static final int TEXT_FROM_SEMICOLON_FILE = 1;
  private static final int TEXT_WITH_POINT = 2;
  private static final int TEXT_WITH_COMMA = 3;
  private static final int NUMBER = 4;
  private static final int TIME = 5;
  private static final int OTHER_JSON = 6;

  /** Gives one key field's value for a row. Threads share it. */
  @FunctionalInterface
  public interface Getter extends Serializable {
    @Nullable Object get(Row row);
  }

  private final List<String> names;
  private final Getter[] fields;
  private final boolean byValue;

  private KeyFields(List<String> names, Getter[] fields, boolean byValue) {
    this.byValue = byValue;
    this.names = names;
    this.fields = fields;
  }

  /** Throws {@link IllegalArgumentException} for more than {@link #MAX_FIELDS} names. */
  public static KeyFields of(List<String> names) {
    return of(names, names.stream().<Getter>map(name -> Field.named(name)::get).toList());
  }

  /** Key fields that are computed: one getter for each name. */
  public static KeyFields of(List<String> names, List<Getter> getters) {
    if (getters.size() != names.size()) {
      throw new IllegalArgumentException(getters.size() + " getters for the key " + names);
    }
    if (names.size() > MAX_FIELDS) {
      throw new IllegalArgumentException(
          "a key has at most %s fields, not %s; join some into one with set and ||"
              .formatted(MAX_FIELDS, names.size()));
    }
    return new KeyFields(List.copyOf(names), getters.toArray(Getter[]::new), false);
  }

  /**
   * These fields, with equal numbers as one key, as steps group them. Otherwise a key is the text
   * that the row prints, in which {@code 7.0} is not {@code 7}.
   */
  public KeyFields byValue() {
    return new KeyFields(names, fields, true);
  }

  /** The names as the job spells them. */
  public List<String> names() {
    return names;
  }

  public Key keyOf(Row row) {
    if (fields.length == 1) {
      return Key.of(textOf(fields[0], row));
    }
    @Nullable String[] texts = new String[fields.length];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = textOf(fields[i], row);
    }
    return Key.ofAll(texts);
  }

  public long kindsOf(Row row) {
    long kinds = 0;
    for (int i = 0; i < fields.length; i++) {
      Object value = fields[i].get(row);
      kinds |= kindOf(value) << (KIND_BITS * i);
      if (value instanceof BigDecimal number && fields.length <= Padding.MAX_FIELDS) {
        kinds |= Padding.of(number, i);
      }
    }
    return kinds;
  }

  /** The kinds of two sets of rows together, whatever their order. */
  public static long mergeKinds(long a, long b) {
    if (a == b || b == NO_KINDS) {
      return a;
    } else if (a == NO_KINDS) {
      return b;
    }
    boolean padded = a < 0 || b < 0;
    long agreed = padded ? Padding.merge(a, b) : 0;
    for (int i = 0; i < (padded ? Padding.MAX_FIELDS : MAX_FIELDS); i++) {
      long mask = KIND_MASK << (KIND_BITS * i);
      agreed |= (a & mask) == (b & mask) ? a & mask : TEXT;
    }
    return agreed;
  }

  /** The value of a key's field, given the kinds of its rows. With {@link #NO_KINDS} it is text. */
  public static @Nullable Object value(Key key, int index, long kinds) {
    String text = key.text(index);
    if (text == null) {
      return null;
    }
    return switch ((int) ((kinds >>> (KIND_BITS * index)) & KIND_MASK)) {
      case TEXT_FROM_SEMICOLON_FILE -> TextMark.UNSTATED_IN_SEMICOLON_FILE.text(text);
      case TEXT_WITH_POINT -> TextMark.POINT.text(text);
      case TEXT_WITH_COMMA -> TextMark.COMMA.text(text);
      case NUMBER ->
          Padding.isAlways(kinds, index)
              ? Padding.longest(new BigDecimal(text), kinds, index)
              : new BigDecimal(text);
      case TIME -> Instant.parse(text);
      case OTHER_JSON -> Json.readBack(text);
      default -> text;
    };
  }

  /** The key as its rows wrote it, which is what it was while {@code 7.0} was not {@code 7}. */
  public static Key asWritten(Key key, long kinds) {
    if (kinds >= 0 || kinds == NO_KINDS) {
      return key;
    }
    @Nullable String[] texts = new String[key.size()];
    for (int i = 0; i < texts.length; i++) {
      String text = key.text(i);
      texts[i] =
          text != null && Padding.isEver(kinds, i)
              ? Padding.longest(new BigDecimal(text), kinds, i).toPlainString()
              : text;
    }
    return Key.ofAll(texts);
  }

  /** Whether two rows have the same fields with the same values, however numbers are written. */
  public static boolean areEqual(Row a, Row b) {
    return withoutPadding(a.toMap()).equals(withoutPadding(b.toMap()));
  }

  private @Nullable String textOf(Getter field, Row row) {
    Object value = field.get(row);
    if (value instanceof String text) {
      return text;
    }
    return value == null ? null : Values.keyText(byValue ? withoutPadding(value) : value);
  }

  private static Object withoutPadding(Object value) {
    if (value instanceof BigDecimal number) {
      return Padding.stripped(number);
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> item == null ? null : withoutPadding(item)).toList();
    } else if (value instanceof Map<?, ?> members) {
      Map<Object, @Nullable Object> bare = new LinkedHashMap<>();
      members.forEach(
          (name, member) -> bare.put(name, member == null ? null : withoutPadding(member)));
      return bare;
    }
    return value;
  }

  private static long kindOf(@Nullable Object value) {
    if (value == null || value instanceof String) {
      return TEXT;
    } else if (value instanceof BigDecimal) {
      return NUMBER;
    } else if (value instanceof MarkedText marked) {
      return switch (marked.mark()) {
        case UNSTATED, DAY_FIRST_DATE, MONTH_FIRST_DATE -> TEXT;
        case UNSTATED_IN_SEMICOLON_FILE -> TEXT_FROM_SEMICOLON_FILE;
        case POINT -> TEXT_WITH_POINT;
        case COMMA -> TEXT_WITH_COMMA;
      };
    }
    return value instanceof Instant ? TIME : OTHER_JSON;
  }
}
