package dev.mullion.jobfile;

import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Spelling;
import dev.mullion.plan.StreamSchema;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The fields of a stream's rows, as far as they are known before the run.
 *
 * <p>A step {@linkplain #require requires} each field that it names. The request travels up the
 * chain to the step that makes the field, or to the source that must then give it.
 */
interface Fields {
  /** Notes that the setting {@code at} names {@code field}, or refuses it if no row can have it. */
  void require(String field, Setting at);

  /**
   * Notes that the setting {@code at} reads {@code field} from the rows that have it, if any do.
   */
  default void requireIfPresent(String field, Setting at) {
    requireAll();
  }

  /** What the job's settings show of the field's values. */
  default Type typeOf(String field) {
    return Type.ANY;
  }

  /** Notes that the rows may be printed whole. */
  void requireAll();

  /** The fields that every row has, in order. Complete once the sources have been checked. */
  List<String> known();

  /** Whether rows may have other fields too. */
  boolean hasMore();

  /** Whether {@code field} is, or is inside, one of the known fields. */
  default boolean surelyHas(String field) {
    return Field.named(field).indexIn(Layout.of(known())) != Layout.ABSENT;
  }

  /** Whether a row may have {@code field}. This may read an input, so it waits for the headers. */
  default boolean mayHave(String field) {
    return hasMore() || surelyHas(field);
  }

  /** These fields with {@code added}, in order, beside them or in their place. */
  default Fields plus(Map<String, Type> added) {
    FieldTypes before = this::typeOf;
    return new Added(this, List.copyOf(added.keySet()), before.with(added));
  }

  /** These fields as they stand, with the types of those of {@code typed} that rows may have. */
  default StreamSchema schema(Set<String> typed) {
    List<String> names = known();
    Map<String, Type> types = new LinkedHashMap<>();
    names.forEach(name -> types.put(name, typeOf(name)));
    for (String name : typed) {
      if ((hasMore() || surelyHas(name)) && !typeOf(name).equals(Type.ANY)) {
        types.putIfAbsent(name, typeOf(name));
      }
    }
    return new StreamSchema(names, hasMore(), types);
  }

  /** Exactly the fields {@code types}, in order, as made by the step or stream {@code owner}. */
  static Fields exactly(String owner, Map<String, Type> types) {
    return new Exact(owner, List.copyOf(types.keySet()), FieldTypes.UNKNOWN.with(types));
  }

  /** The same, of no known types. */
  static Fields exactly(String owner, List<String> names) {
    return new Exact(owner, names, FieldTypes.UNKNOWN);
  }

  /** See {@link #exactly}. */
  record Exact(String owner, List<String> known, FieldTypes types) implements Fields {
    @Override
    public Type typeOf(String field) {
      return surelyHas(field) ? types.typeOf(field) : Type.ANY;
    }

    @Override
    public void require(String field, Setting at) {
      if (!surelyHas(field)) {
        throw unknown(field, at, owner, known);
      }
    }

    @Override
    public void requireAll() {}

    @Override
    public boolean hasMore() {
      return false;
    }

    static RuntimeException unknown(String field, Setting at, String owner, List<String> known) {
      String near =
          Spelling.nearest(field, known).map(name -> "; did you mean \"" + name + "\"?").orElse("");
      return at.error(
          "unknown field \"%s\": the rows of %s have %s%s"
              .formatted(field, owner, String.join(", ", known), near));
    }
  }

  /** See {@link #plus}. */
  record Added(Fields base, List<String> names, FieldTypes types) implements Fields {
    @Override
    public Type typeOf(String field) {
      return types.typeOf(field);
    }

    @Override
    public void requireIfPresent(String field, Setting at) {
      if (Field.named(field).indexIn(Layout.of(names)) == Layout.ABSENT) {
        base.requireIfPresent(field, at);
      }
    }

    @Override
    public void require(String field, Setting at) {
      if (Field.named(field).indexIn(Layout.of(names)) != Layout.ABSENT) {
        return;
      }
      if (!base.hasMore() && !base.surelyHas(field)) {
        throw Exact.unknown(field, at, "the step before", known());
      }
      base.require(field, at);
    }

    @Override
    public boolean mayHave(String field) {
      return surelyHas(field) || base.mayHave(field);
    }

    @Override
    public void requireAll() {
      base.requireAll();
    }

    @Override
    public List<String> known() {
      return Layout.of(base.known()).plus(names).names();
    }

    @Override
    public boolean hasMore() {
      return base.hasMore();
    }
  }
}
