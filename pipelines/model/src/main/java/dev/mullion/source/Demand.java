package dev.mullion.source;

import static java.util.stream.Collectors.joining;

import dev.mullion.format.CaseTwins;
import dev.mullion.format.Projection;
import dev.mullion.job.Spelling;
import dev.mullion.row.Values;
import dev.mullion.time.TimeField;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job needs of a source's rows. Steps and sinks give the first four parts, and the source
 * adds what its own settings ask for.
 *
 * @param named each field that the input must have, as the job spells it, in order, and where it
 *     first does: {@code job.yaml:9}, or ""
 * @param wholeRows whether fields that the job does not name may be printed, and so must be kept
 * @param stopAtRejected whether a rejected row fails the run, so that reading past one is wasted
 * @param ids whether a sink writes ids, for which records need a {@link Fingerprint}
 * @param time the source's time, whose field is among the {@code named}
 * @param optional fields that rows keep, and that the input may lack
 * @param twins the names that match JSON members only as they are spelled
 */
public record Demand(
    Map<String, String> named,
    boolean wholeRows,
    boolean stopAtRejected,
    boolean ids,
    @Nullable TimeField time,
    List<String> optional,
    Set<String> twins)
    implements Serializable {
  private static final int MOST_LISTED = 60;
  private static final int LONGEST_SUGGESTED = 200;

  /** One that was saved in format 1 comes back without the last parts. */
  public Demand {
    optional = Objects.requireNonNullElse(optional, List.of());
    twins = Objects.requireNonNullElse(twins, Set.of());
  }

  public Demand(Map<String, String> named, boolean wholeRows, boolean stopAtRejected, boolean ids) {
    this(named, wholeRows, stopAtRejected, ids, null, List.of(), Set.of());
  }

  /** Whole rows that have these fields. */
  public static Demand ofWholeRows(Collection<String> fields) {
    Map<String, String> named = new LinkedHashMap<>();
    fields.forEach(field -> named.put(field, ""));
    return new Demand(named, true, false, false);
  }

  /** This demand and the source's time, which the job gives at {@code place}. */
  public Demand withTime(@Nullable TimeField newTime, String place) {
    if (newTime == null) {
      return this;
    }
    Map<String, String> all = new LinkedHashMap<>(Map.of(newTime.field().name(), place));
    named.forEach(all::putIfAbsent);
    return new Demand(all, wholeRows, stopAtRejected, ids, newTime, optional, twins).withOwnTwins();
  }

  /** This demand, with {@code fields} kept where they are and, but for the time, never required. */
  public Demand withOptional(Collection<String> fields) {
    Map<String, String> required = new LinkedHashMap<>(named);
    required.keySet().removeIf(name -> fields.contains(name) && !isTime(name));
    List<String> all = Stream.concat(optional.stream(), fields.stream()).toList();
    return new Demand(required, wholeRows, stopAtRejected, ids, time, all, twins).withOwnTwins();
  }

  public Demand withWholeRows(boolean whole) {
    return new Demand(named, whole, stopAtRejected, ids, time, optional, twins);
  }

  public Demand withTwins(Set<String> found) {
    return new Demand(named, wholeRows, stopAtRejected, ids, time, optional, found);
  }

  public List<String> fields() {
    return List.copyOf(named.keySet());
  }

  /** The fields that rows keep if the input has them. */
  public List<String> kept() {
    return Stream.of(named.keySet(), time == null ? List.<String>of() : time.kept(), optional)
        .flatMap(Collection::stream)
        .distinct()
        .toList();
  }

  public Projection projection() {
    return new Projection(kept(), wholeRows, twins);
  }

  /** The required fields that an input lacks, given those that it {@code has}. */
  public List<String> lacking(Predicate<String> has) {
    return named.keySet().stream()
        .flatMap(
            name -> time != null && isTime(name) ? time.required(has).stream() : Stream.of(name))
        .filter(has.negate())
        .distinct()
        .toList();
  }

  /** Says that an input whose fields are {@code found} lacks the field {@code name}. */
  public String describeLack(String name, Collection<String> found) {
    String place =
        named.getOrDefault(name, time == null ? "" : named.getOrDefault(time.field().name(), ""));
    List<String> candidates =
        found.stream().filter(field -> field.length() < LONGEST_SUGGESTED).toList();
    return "no field \"%s\"%s%s; %sits fields are %s%s"
        .formatted(
            name,
            place.isEmpty() ? "" : ", which " + place + " names",
            (isTime(name) ? SourceTime.mistakeIn(name) : Optional.<String>empty())
                .map(mistake -> ", nor is that an expression (" + mistake + ")")
                .orElse(""),
            Spelling.nearest(name, candidates)
                .map(near -> "did you mean " + Values.describe(near) + "? Here ")
                .orElse(""),
            found.stream().limit(MOST_LISTED).map(Values::describe).collect(joining(", ")),
            found.size() > MOST_LISTED ? " and " + (found.size() - MOST_LISTED) + " more" : "");
  }

  private boolean isTime(String name) {
    return time != null && time.field().name().equals(name);
  }

  private Demand withOwnTwins() {
    return withTwins(new CaseTwins(kept()).found());
  }
}
