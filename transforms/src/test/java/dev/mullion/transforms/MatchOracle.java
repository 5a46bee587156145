package dev.mullion.transforms;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;

/** Random patterns that match the slow and obvious way: by trying each choice, and going back. */
final class MatchOracle {
  private static final int ENDLESS = Integer.MAX_VALUE;
  private static final int MOST_TRIES = 200_000;

  /** Backtracking takes exponential time, so a few random cases cannot be judged by it. */
  static final class TooSlow extends RuntimeException {}

  /** A match: its first event's index, and the name that took each event from there. */
  record Found(int first, List<String> names) {}

  private interface Matcher {
    boolean match(BooleanSupplier rest);
  }

  private record Part(String text, Matcher matcher) {}

  private final Part pattern;
  private final List<String> path = new ArrayList<>();
  private BiPredicate<String, Integer> takesNext = (name, taken) -> false;
  private int tries;

  MatchOracle(Random random) {
    pattern = part(random, 1 + random.nextInt(3));
  }

  String text() {
    return pattern.text();
  }

  List<Found> matches(List<Long> times, long within, BiPredicate<String, Integer> takes) {
    List<Found> found = new ArrayList<>();
    for (int start = 0; start < times.size(); start += Math.max(1, path.size())) {
      int first = start;
      takesNext =
          (name, taken) ->
              first + taken < times.size()
                  && times.get(first + taken) - times.get(first) <= within
                  && takes.test(name, first + taken);
      path.clear();
      tries = 0;
      if (pattern.matcher().match(() -> true) && !path.isEmpty()) {
        found.add(new Found(first, List.copyOf(path)));
      }
    }
    return found;
  }

  private Part part(Random random, int depth) {
    int kind = depth == 0 ? 0 : random.nextInt(7);
    if (kind == 0) {
      String name = String.valueOf("abcd".charAt(random.nextInt(4)));
      return new Part(name, rest -> take(name, rest));
    }
    Part left = part(random, depth - 1);
    if (kind > 4) {
      return repeat(random, left);
    }
    Part right = part(random, depth - 1);
    return kind == 1
        ? new Part(
            "(" + left.text() + "|" + right.text() + ")",
            rest -> left.matcher().match(rest) || right.matcher().match(rest))
        : new Part(
            left.text() + " " + right.text(),
            rest -> left.matcher().match(() -> right.matcher().match(rest)));
  }

  private boolean take(String name, BooleanSupplier rest) {
    if (++tries > MOST_TRIES) {
      throw new TooSlow();
    }
    if (!takesNext.test(name, path.size())) {
      return false;
    }
    path.add(name);
    if (rest.getAsBoolean()) {
      return true;
    }
    path.remove(path.size() - 1);
    return false;
  }

  private Part repeat(Random random, Part body) {
    int min = random.nextInt(3);
    int max = random.nextBoolean() ? ENDLESS : Math.max(1, min + random.nextInt(3));
    boolean greedy = random.nextInt(3) > 0;
    String times = "{" + min + "," + (max == ENDLESS ? "" : max) + "}";
    String sign = times.replace("{0,}", "*").replace("{1,}", "+").replace("{0,1}", "?");
    return new Part(
        "(" + body.text() + ")" + sign + (greedy ? "" : "?"),
        rest -> rounds(body.matcher(), min, max, greedy, rest));
  }

  private boolean rounds(Matcher body, int min, int max, boolean greedy, BooleanSupplier rest) {
    if (min > 0) {
      return body.match(() -> rounds(body, min - 1, max - 1, greedy, rest));
    }
    int before = path.size();
    BooleanSupplier more =
        () ->
            max > 0
                && body.match(
                    () ->
                        path.size() == before
                            ? rest.getAsBoolean()
                            : rounds(body, 0, max - 1, greedy, rest));
    return greedy
        ? more.getAsBoolean() || rest.getAsBoolean()
        : rest.getAsBoolean() || more.getAsBoolean();
  }
}
