package dev.mullion.embed;

import dev.mullion.format.DeclaredFields;
import dev.mullion.job.JobException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Layout;
import dev.mullion.row.Rejected;
import dev.mullion.row.RowCoder;
import dev.mullion.row.ValueType;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.SourceTime;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.event.EventStream;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.schema.ElementFields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTagList;
import org.jspecify.annotations.Nullable;

/**
 * One of the caller's collections as a job's source. Of the job's own settings for it, only {@code
 * time} and {@code fields} apply: the others say how a connector would have read it.
 */
final class CollectionSource<T> implements Source {
  private final PCollection<T> input;
  private final ElementFields<T> fields;
  private final Settings settings;
  private final SourceContext context;
  private final @Nullable TimeField time;
  private final DeclaredFields declared;

  CollectionSource(PCollection<T> input, Settings settings, SourceContext context) {
    this.input = input;
    this.fields = ElementFields.of(input, "the input " + context.name());
    this.settings = settings;
    this.context = context;
    TimeSetting written = settings.has("time") ? SourceTime.read(settings, context.zone()) : null;
    this.time = written == null ? null : written.field();
    this.declared =
        DeclaredFields.read(settings, time, written == null ? context.zone() : written.zone());
  }

  /** The input's fields, but for those to which the job gives another type. */
  Schema undeclaredFields() {
    Layout retyped = Layout.of(List.copyOf(declared.names()));
    return new Schema(
        fields.schema().getFields().stream()
            .filter(field -> retyped.indexOf(field.getName()) == Layout.ABSENT)
            .toList());
  }

  @Override
  public Timing timing() {
    return Timing.of(
        input.isBounded() == PCollection.IsBounded.BOUNDED ? Timing.Kind.BATCH : Timing.Kind.LIVE);
  }

  @Override
  public SourceSchema schema() {
    Map<String, ValueType> types = new LinkedHashMap<>();
    addTypes("", undeclaredFields(), types);
    types.putAll(declared.types());
    return new SourceSchema(time, types);
  }

  private static void addTypes(String prefix, Schema schema, Map<String, ValueType> types) {
    for (Schema.Field field : schema.getFields()) {
      Schema nested = field.getType().getRowSchema();
      ValueType type = BeamValues.valueTypeOf(field.getType());
      if (nested != null) {
        addTypes(prefix + field.getName() + ".", nested, types);
      } else if (type != ValueType.ANY) {
        types.put(prefix + field.getName(), type);
      }
    }
  }

  @Override
  public String describe() {
    return "the input " + context.name();
  }

  @Override
  public Optional<List<String>> check(Demand demand) {
    Demand timed = demand.withTime(time, settings.find("time").map(Setting::location).orElse(""));
    FieldType row = FieldType.row(fields.schema());
    List<String> names = fields.schema().getFieldNames();
    List<String> lacking = timed.lacking(field -> PassedOnTypes.inside(row, field).isPresent());
    if (!lacking.isEmpty()) {
      throw new JobException(describe() + " has " + timed.describeLack(lacking.get(0), names));
    }
    return Optional.of(names);
  }

  @Override
  public Output read(Pipeline pipeline, String name, Demand demand) {
    boolean isBatch = timing().kind() == Timing.Kind.BATCH;
    PCollectionTuple outputs =
        PerKey.inGlobalWindow(name + "/GlobalWindow", input)
            .apply(
                name,
                ParDo.of(new ElementsToEventsFn<>(fields, time, declared, context, isBatch))
                    .withOutputTags(
                        ElementsToEventsFn.EVENTS, TupleTagList.of(ElementsToEventsFn.REJECTED)));
    return new Output(
        EventStream.of(outputs.get(ElementsToEventsFn.EVENTS), RowCoder.of(), timing()),
        outputs.get(ElementsToEventsFn.REJECTED).setCoder(Rejected.coder()));
  }

  @Override
  public PartOrigins origins() {
    return new InputOrigins(context.name());
  }

  @Override
  public void scan(Demand demand, Visitor visitor) {
    throw new UnsupportedOperationException("a collection's elements exist only in its pipeline");
  }

  /** An element has no line or offset that would mean anything to a reader. */
  private record InputOrigins(String input) implements PartOrigins {
    @Override
    public String describe(int part, long offset) {
      return input;
    }

    @Override
    public String identify(int part, long offset) {
      return input + "/" + part + "@" + offset;
    }
  }
}
