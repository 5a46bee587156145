package dev.mullion.explain;

import java.util.ArrayList;
import java.util.List;

/** What {@code explain} says of one step: sentences, each under a topic. */
final class Explanation {
  /** The topics, in the order in which they print. */
  enum Topic {
    KEEPS,
    DOES,
    EXAMPLE,
    FIRES,
    FIRST,
    STATE,
    LATE,
    WARNING
  }

  /** One sentence, or a few. */
  record Line(Topic topic, String text) {}

  private final List<Line> lines = new ArrayList<>();

  Explanation say(Topic topic, String text) {
    lines.add(new Line(topic, text));
    return this;
  }

  List<Line> lines() {
    return lines.stream().sorted((a, b) -> a.topic.compareTo(b.topic)).toList();
  }
}
