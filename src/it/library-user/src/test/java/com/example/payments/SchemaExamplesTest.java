package com.example.payments;

import static java.util.stream.Collectors.joining;
import static org.joda.time.Duration.standardHours;
import static org.joda.time.Duration.standardMinutes;

import dev.mullion.transforms.Dedupe;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.transforms.Convert;
import org.apache.beam.sdk.schemas.transforms.SchemaTransformProvider;
import org.apache.beam.sdk.schemas.utils.YamlUtils;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Instant;
import org.junit.Test;

public class SchemaExamplesTest {
  private static final Sale LATE = new Sale("mill", "cy", 9);

  private final Pipeline pipeline = Pipeline.create();

  private PCollection<Sale> sales() throws NoSuchSchemaException {
    return pipeline.apply(
        TestStream.create(pipeline.getSchemaRegistry().getSchemaCoder(Sale.class))
            .addElements(at(10, new Sale("mill", "ann", 5)), at(40, new Sale("mill", "bo", 7)))
            .advanceWatermarkTo(Instant.EPOCH.plus(standardHours(3)))
            .addElements(at(20, LATE))
            .advanceWatermarkToInfinity());
  }

  private static TimestampedValue<Sale> at(int minute, Sale sale) {
    return TimestampedValue.of(sale, Instant.EPOCH.plus(standardMinutes(minute)));
  }

  private static void expect(PCollection<Row> rows, List<String> fields, String... expected) {
    PAssert.that(
            rows.apply(
                fields.toString(),
                MapElements.into(TypeDescriptors.strings())
                    .via(
                        row ->
                            fields.stream()
                                .map(field -> "" + row.<Object>getValue(field))
                                .collect(joining(" ")))))
        .containsInAnyOrder(expected);
  }

  @Test
  public void recordsAreAggregatedByTheirFields() throws NoSuchSchemaException {
    PCollection<Sale> sales = sales();
    List<PCollection<Row>> hourly = SchemaExamples.hourly(sales);

    expect(
        hourly.get(0),
        List.of("shop", "takings", "best_clerk", "smallest"),
        "mill 5 ann 5",
        "mill 12 bo 5",
        "mill 7 bo 7");
    expect(hourly.get(1), List.of("reason"), "late");
    expect(
        SchemaExamples.recent(sales),
        List.of("clerk", "sales_1h", "sales_1d"),
        "ann 1 1",
        "bo 1 1");
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void lateEventsNeedNoCoder() throws NoSuchSchemaException {
    PCollection<Sale> sales = sales();
    Results<String, Sale, Sale> once =
        sales
            .apply(WithKeys.of("all"))
            .setCoder(KvCoder.of(StringUtf8Coder.of(), sales.getCoder()))
            .apply(Dedupe.within(standardMinutes(1)).perKey());

    PAssert.that(
            SchemaExamples.lateSales(once)
                .apply(MapElements.into(TypeDescriptor.of(Sale.class)).via(Late::value)))
        .containsInAnyOrder(LATE);
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void theManualsYamlConfiguresTheSchemaTransform()
      throws IOException, NoSuchSchemaException {
    String manual = Files.readString(Path.of("../../../docs/schemas.md"));
    int start = manual.indexOf("```yaml") + "```yaml".length();
    Map<String, Object> file =
        YamlUtils.yamlStringToMap(manual.substring(start, manual.indexOf("```", start)));
    String identifier = find(file, "providers", 0, "transforms", "GroupRows");
    Map<String, Object> config = find(file, "pipeline", "transforms", 2, "config");
    SchemaTransformProvider provider =
        ServiceLoader.load(SchemaTransformProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(it -> it.identifier().equals(identifier))
            .findFirst()
            .orElseThrow();

    PCollectionRowTuple hourly =
        PCollectionRowTuple.of("input", sales().apply(Convert.toRows()))
            .apply(
                provider.from(YamlUtils.toBeamRow(config, provider.configurationSchema(), false)));
    expect(hourly.get("output"), List.of("shop", "takings", "p99"), "mill 12 7");
    expect(hourly.get("late"), List.of("reason"), "late");
    pipeline.run().waitUntilFinish();
  }

  @SuppressWarnings("unchecked")
  private static <T> T find(Object yaml, Object... path) {
    for (Object step : path) {
      yaml =
          step instanceof Integer index
              ? ((List<?>) yaml).get(index)
              : ((Map<?, ?>) yaml).get(step);
    }
    return (T) yaml;
  }
}
