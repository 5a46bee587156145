package dev.mullion.expr;

import java.io.Serializable;

/**
 * What a node of an {@link Expression} does with its operands.
 *
 * @param name which one of its kind it is, as each {@link Kind} describes
 */
public record Operator(Kind kind, String name) implements Serializable {
  /** The kinds of node. Unless one says otherwise, its name is its SQL, such as {@code NOT IN}. */
  public enum Kind {
    /** A constant, written or worked out. It has no name. */
    LITERAL,
    /** Named for the field. */
    FIELD,
    /** Named for its index in the row of results. */
    AGGREGATE,
    /** A chain from left to right, named for the symbols between its operands: {@code +-}. */
    ARITHMETIC,
    SIGN,
    /** Only ever an operand of a {@link #SHIFT}. */
    INTERVAL,
    /** A time, then intervals; named as {@link #ARITHMETIC} is. */
    SHIFT,
    CONCATENATION,
    /** {@code =}, {@code <}, {@code BETWEEN}, {@code IN} or the like, of the first operand. */
    COMPARISON,
    /** {@code AND}, {@code OR}, {@code NOT}, {@code IS NULL}, {@code IS TRUE} or the like. */
    LOGIC,
    /** Of a value, a pattern, and an escape character if there is one. */
    LIKE,
    /** Of a subject if their number is even, then tests and results in turn, then the default. */
    CASE,
    ITEM,
    /** Named for the path to the member. */
    MEMBER,
    /** Named for the type. */
    CAST,
    TRY_CAST,
    /** Named for the function. */
    CALL;

    Operator named(String name) {
      return new Operator(this, name);
    }
  }
}
