package dev.mullion.format;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Finds which of the names in a job must match JSON members exactly, because another spelling, such
 * as {@code q} beside {@code Q}, is another field. That is so if the job names both, or if one of
 * the source's first records has both.
 */
public final class CaseTwins {
  /** How many records are a source's first. */
  public static final int FIRST_RECORDS = 1_000;

  /** The names, and the paths of the objects that may hold them. */
  private final Set<String> paths = new HashSet<>();

  private final Set<String> twins = new HashSet<>();

  public CaseTwins(Collection<String> named) {
    named.forEach(name -> paths.addAll(Field.named(name).roots()));
    addTwinsAmong(named);
  }

  /** The twins that are known so far. */
  public Set<String> found() {
    return Set.copyOf(twins);
  }

  public void observe(Row row) {
    observe("", row.toMap());
  }

  /** Makes the rows of {@code parser} keep {@code twins} apart. */
  public static RecordParser marking(RecordParser parser, Set<String> twins) {
    return twins.isEmpty() ? parser : parser.then(new Marker(twins));
  }

  /** The same for a stream that cannot be read ahead, whose first records may show more twins. */
  public static RecordParser learning(
      RecordParser parser, Collection<String> named, Set<String> twins) {
    CaseTwins known = new CaseTwins(named);
    known.twins.addAll(twins);
    Learner learner = new Learner(known);
    return parser.then(learner, learner::isNeeded);
  }

  private void observe(String parent, Map<?, ?> object) {
    List<String> members = new ArrayList<>();
    object.forEach(
        (name, value) -> {
          String path = parent + name;
          members.add(path);
          if (value instanceof Map<?, ?> inner && paths.contains(path)) {
            observe(path + ".", inner);
          }
        });
    addTwinsAmong(members);
  }

  private void addTwinsAmong(Collection<String> names) {
    for (Set<String> spellings :
        names.stream().collect(groupingBy(Layout::fold, toSet())).values()) {
      if (spellings.size() > 1) {
        spellings.stream().filter(paths::contains).forEach(twins::add);
      }
    }
  }

  private static final class Marker implements UnaryOperator<Row> {
    private static final int MOST_LAYOUTS = 1_024;

    private final Set<String> twins;
    private final Map<Layout, Layout> marked = new HashMap<>();

    Marker(Set<String> twins) {
      this.twins = twins;
    }

    @Override
    public Row apply(Row row) {
      if (twins.isEmpty()) {
        return row;
      }
      if (marked.size() > MOST_LAYOUTS) {
        marked.clear();
      }
      return row.withLayout(marked.computeIfAbsent(row.layout(), plain -> plain.withTwins(twins)));
    }
  }

  private static final class Learner implements UnaryOperator<Row> {
    private final CaseTwins known;
    private Marker marker;
    private int observed;

    Learner(CaseTwins known) {
      this.known = known;
      this.marker = new Marker(known.found());
    }

    boolean isNeeded() {
      return observed < FIRST_RECORDS || !marker.twins.isEmpty();
    }

    @Override
    public Row apply(Row row) {
      if (observed < FIRST_RECORDS) {
        observed++;
        known.observe(row);
        if (known.twins.size() > marker.twins.size()) {
          marker = new Marker(known.found());
        }
      }
      return marker.apply(row);
    }
  }
}
