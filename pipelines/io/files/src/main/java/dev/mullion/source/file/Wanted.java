package dev.mullion.source.file;

import static java.util.stream.Collectors.joining;

import dev.mullion.format.CaseTwins;
import dev.mullion.format.DeclaredFields;
import dev.mullion.job.Spelling;
import dev.mullion.row.Values;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The fields that a file must have.
 *
 * @param places each field, in order, and where the job names it, or ""
 * @param wholeRows whether rows keep their other fields too
 * @param declared fields that a file may lack, unless they are among {@code places}
 * @param twins the names that match JSON members only as they are spelled
 */
record Wanted(
    Map<String, String> places, boolean wholeRows, DeclaredFields declared, Set<String> twins)
    implements Serializable {
  private static final int MOST_LISTED = 60;

  /** The job and the file disagree about the fields, which is most often a slip in the job. */
  static final class MissingException extends IOException {
    private static final long serialVersionUID = 1;

    private MissingException(String message) {
      super(message);
    }
  }

  /** A replay that was saved in format 1 comes back without the last two. */
  Wanted {
    declared = Objects.requireNonNullElse(declared, DeclaredFields.NONE);
    twins = Objects.requireNonNullElse(twins, Set.of());
  }

  static Wanted of(Map<String, String> places, boolean wholeRows, DeclaredFields declared) {
    Wanted wanted = new Wanted(places, wholeRows, declared, Set.of());
    return wanted.withTwins(new CaseTwins(wanted.kept()).found());
  }

  Wanted withTwins(Set<String> found) {
    return new Wanted(places, wholeRows, declared, found);
  }

  List<String> names() {
    return List.copyOf(places.keySet());
  }

  /** The fields that rows keep if the file has them. */
  List<String> kept() {
    return Stream.concat(places.keySet().stream(), declared.names().stream()).distinct().toList();
  }

  /** The error for a file whose fields are {@code found}; {@code hint} ends it. */
  MissingException missing(String name, Collection<String> found, String hint) {
    String place = places.getOrDefault(name, "");
    return new MissingException(
        "no field \"%s\"%s; %sits fields are %s%s%s"
            .formatted(
                name,
                place.isEmpty() ? "" : ", which " + place + " names",
                Spelling.nearest(
                        name, found.stream().filter(field -> field.length() < 200).toList())
                    .map(near -> "did you mean " + Values.describe(near) + "? Here ")
                    .orElse(""),
                found.stream().limit(MOST_LISTED).map(Values::describe).collect(joining(", ")),
                found.size() > MOST_LISTED ? " and " + (found.size() - MOST_LISTED) + " more" : "",
                hint));
  }
}
