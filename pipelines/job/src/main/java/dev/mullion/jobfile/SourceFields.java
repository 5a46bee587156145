package dev.mullion.jobfile;

import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.source.Demand;
import dev.mullion.source.SourceSchema;
import dev.mullion.time.TimeField;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A source's fields: gathers what the job asks of them, and then learns what they are. */
final class SourceFields implements Fields {
  private final Predicate<String> inRecords;
  private final Map<String, String> named = new LinkedHashMap<>();
  private final Map<String, String> namedIfPresent = new LinkedHashMap<>();
  private final Map<String, Type> declared = new LinkedHashMap<>();
  private FieldTypes types = FieldTypes.UNKNOWN;
  private boolean wholeRows;
  private boolean stopAtRejected;
  private boolean ids;
  private @Nullable List<String> header;

  /** Takes what looks for a field in the records of an input that has no header. */
  SourceFields(Predicate<String> inRecords) {
    this.inRecords = inRecords;
  }

  @Override
  public boolean mayHave(String field) {
    return surelyHas(field) || (hasMore() && inRecords.test(field));
  }

  @Override
  public void require(String field, Setting at) {
    named.putIfAbsent(field, at.location());
  }

  @Override
  public void requireIfPresent(String field, Setting at) {
    Map<String, String> requests = typeOf(field).equals(Type.ANY) ? namedIfPresent : named;
    requests.putIfAbsent(field, at.location());
  }

  /** Records what the source's settings say of its types. */
  void declare(SourceSchema schema) {
    schema.declared().forEach((name, type) -> declared.put(name, Type.stated(type)));
    types = FieldTypes.UNKNOWN.with(declared);
    TimeField time = schema.time();
    if (time != null) {
      String name = time.field().name();
      declared.put(name, types.typeOf(name).readBy(time.reader()));
      types = FieldTypes.UNKNOWN.with(declared);
    }
  }

  @Override
  public Type typeOf(String field) {
    return types.typeOf(field);
  }

  @Override
  public void requireAll() {
    wholeRows = true;
  }

  /** The fields whose types the source's settings give. */
  Set<String> typed() {
    return declared.keySet();
  }

  /** Records that a rejected row will fail the run. */
  void stopAtRejected() {
    stopAtRejected = true;
  }

  /** Records that a sink writes ids. */
  void requireIds() {
    ids = true;
  }

  Demand demand() {
    Map<String, String> wanted = new LinkedHashMap<>(named);
    if (header != null) {
      namedIfPresent.forEach(
          (field, at) -> {
            if (surelyHas(field)) {
              wanted.putIfAbsent(field, at);
            }
          });
    }
    // Without a header, only a whole record shows whether it has such a field.
    boolean whole = wholeRows || (header == null && !namedIfPresent.isEmpty());
    return new Demand(Collections.unmodifiableMap(wanted), whole, stopAtRejected, ids);
  }

  /** Records that the source's rows have exactly {@code fields}. */
  void learn(List<String> fields) {
    header = fields;
  }

  @Override
  public List<String> known() {
    return header != null ? header : List.copyOf(named.keySet());
  }

  @Override
  public boolean hasMore() {
    return header == null;
  }
}
