package dev.mullion.jobfile;

import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Spelling;
import dev.mullion.row.Layout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A left side's fields, followed by each of a right side's with a prefix before its name.
 *
 * <p>A left field may happen to start with the prefix, as {@code user_note} does when joined to
 * {@code user}. Only the headers can tell whose such a name is, so it waits for {@link #settle}.
 */
final class PrefixedFields implements Fields {
  private final Fields left;
  private final String prefix;
  private final Fields right;
  private final Map<String, Setting> undecided = new LinkedHashMap<>();

  PrefixedFields(Fields left, String prefix, Fields right) {
    this.left = left;
    this.prefix = prefix;
    this.right = right;
  }

  @Override
  public void require(String field, Setting at) {
    if (!hasPrefix(field)) {
      requireOfLeft(field, at);
    } else if (right.hasMore()) {
      undecided.putIfAbsent(field, at);
    } else {
      decide(field, at);
    }
  }

  @Override
  public void requireIfPresent(String field, Setting at) {
    left.requireIfPresent(field, at);
    if (hasPrefix(field)) {
      right.requireIfPresent(withoutPrefix(field), at);
    }
  }

  @Override
  public Type typeOf(String field) {
    if (hasPrefix(field)) {
      Type type = right.typeOf(withoutPrefix(field));
      if (!type.equals(Type.ANY) || right.surelyHas(withoutPrefix(field))) {
        return type;
      }
    }
    return left.typeOf(field);
  }

  private boolean hasPrefix(String field) {
    return field.strip().regionMatches(true, 0, prefix, 0, prefix.length());
  }

  private String withoutPrefix(String field) {
    return field.strip().substring(prefix.length());
  }

  /** Asks each waiting name of its side, and returns whether there were any. */
  boolean settle() {
    undecided.forEach(this::decide);
    return !undecided.isEmpty();
  }

  private void decide(String field, Setting at) {
    String inner = withoutPrefix(field);
    if (left.surelyHas(field)) {
      left.require(field, at);
      if (right.surelyHas(inner)) {
        right.require(inner, at);
      }
    } else if (right.surelyHas(inner) || right.hasMore()) {
      right.require(inner, at);
    } else if (Spelling.nearest(inner, right.known()).isPresent()) {
      throw Exact.unknown(field, at, "the step before", known());
    } else {
      requireOfLeft(field, at);
    }
  }

  private void requireOfLeft(String field, Setting at) {
    if (!left.hasMore() && !left.surelyHas(field)) {
      throw Exact.unknown(field, at, "the step before", known());
    }
    left.require(field, at);
  }

  @Override
  public void requireAll() {
    left.requireAll();
    right.requireAll();
  }

  @Override
  public List<String> known() {
    List<String> prefixed = right.known().stream().map(name -> prefix + name).toList();
    return Layout.of(left.known()).plus(prefixed).names();
  }

  @Override
  public boolean hasMore() {
    return left.hasMore() || right.hasMore();
  }
}
