package dev.mullion.transforms.pattern;

import java.util.List;
import java.util.stream.Collectors;

/** A part of a pattern. Its text is in one spelling, which stored state holds. */
sealed interface Term {
  /** How many names it has once each repeat is written out. */
  long size();

  /** Takes one event. */
  record Name(String name) implements Term {
    @Override
    public long size() {
      return 1;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** Each part in turn. */
  record Sequence(List<Term> parts) implements Term {
    @Override
    public long size() {
      return parts.stream().mapToLong(Term::size).sum();
    }

    @Override
    public String toString() {
      return parts.stream()
          .map(part -> part instanceof Choice ? "(" + part + ")" : part.toString())
          .collect(Collectors.joining(" "));
    }
  }

  /** One of the options, the earlier if it can. */
  record Choice(List<Term> options) implements Term {
    @Override
    public long size() {
      return options.stream().mapToLong(Term::size).sum();
    }

    @Override
    public String toString() {
      return options.stream().map(Term::toString).collect(Collectors.joining(" | "));
    }
  }

  /** The body from {@code min} to {@code max} times, as often as it can if it is greedy. */
  record Repeat(Term body, int min, int max, boolean greedy) implements Term {
    static final int ENDLESS = Integer.MAX_VALUE;

    /** An endless repeat's last copy follows itself. */
    int copies() {
      return max == ENDLESS ? min + 1 : max;
    }

    @Override
    public long size() {
      return body.size() * copies();
    }

    @Override
    public String toString() {
      return (body instanceof Name ? body : "(" + body + ")") + quantifier() + (greedy ? "" : "?");
    }

    private String quantifier() {
      if (max == ENDLESS) {
        return min > 1 ? "{" + min + ",}" : (min == 0 ? "*" : "+");
      }
      if (min == max) {
        return "{" + min + "}";
      }
      return max == 1 ? "?" : "{" + min + "," + max + "}";
    }
  }
}
