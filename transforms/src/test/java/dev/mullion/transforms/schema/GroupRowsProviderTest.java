package dev.mullion.transforms.schema;

import static dev.mullion.transforms.schema.Samples.expect;
import static dev.mullion.transforms.schema.Samples.payment;
import static java.util.Objects.requireNonNull;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.beam.model.expansion.v1.ExpansionApi;
import org.apache.beam.model.expansion.v1.ExpansionServiceGrpc;
import org.apache.beam.model.pipeline.v1.ExternalTransforms;
import org.apache.beam.model.pipeline.v1.RunnerApi;
import org.apache.beam.model.pipeline.v1.SchemaApi;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.expansion.service.ExpansionServer;
import org.apache.beam.sdk.expansion.service.ExpansionService;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaTranslation;
import org.apache.beam.sdk.schemas.transforms.SchemaTransform;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.construction.BeamUrns;
import org.apache.beam.sdk.util.construction.PipelineTranslation;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionRowTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.vendor.grpc.v1p69p0.com.google.protobuf.ByteString;
import org.apache.beam.vendor.grpc.v1p69p0.io.grpc.ManagedChannel;
import org.apache.beam.vendor.grpc.v1p69p0.io.grpc.netty.NettyChannelBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class GroupRowsProviderTest {
  private static final GroupRowsProvider PROVIDER = new GroupRowsProvider();
  private static final List<?> SPEND =
      List.of(Map.of("name", "spend", "fn", "sum", "field", "cents"));

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  /** Builds a configuration as Python does: what is left out is null. */
  private static Row config(Schema schema, Map<?, ?> settings) {
    return schema.getFields().stream()
        .map(field -> valueOf(field.getType(), settings.get(field.getName())))
        .collect(Row.toRow(schema));
  }

  private static @Nullable Object valueOf(FieldType type, @Nullable Object setting) {
    if (setting instanceof Map<?, ?> settings) {
      return config(requireNonNull(type.getRowSchema()), settings);
    }
    return setting instanceof List<?> items
        ? items.stream()
            .map(item -> valueOf(requireNonNull(type.getCollectionElementType()), item))
            .toList()
        : setting;
  }

  private static SchemaTransform transform(Map<?, ?> settings) {
    return PROVIDER.from(config(PROVIDER.configurationSchema(), settings));
  }

  @Test
  public void beamsExpansionServiceFindsAndExpandsIt() throws Exception {
    // Else the service would hash the whole class path, to offer it to the caller.
    var service =
        new ExpansionService(new String[] {"--filesToStage=" + folder.newFile("none.jar")});
    try (ExpansionServer server = ExpansionServer.create(service, "127.0.0.1", 0)) {
      ManagedChannel channel =
          NettyChannelBuilder.forAddress(server.getHost(), server.getPort()).usePlaintext().build();
      try {
        var client = ExpansionServiceGrpc.newBlockingStub(channel);
        ExpansionApi.SchemaTransformConfig found =
            client
                .discoverSchemaTransform(
                    ExpansionApi.DiscoverSchemaTransformRequest.getDefaultInstance())
                .getSchemaTransformConfigsOrThrow(GroupRowsProvider.IDENTIFIER);
        assertThat(found.getOutputPcollectionNamesList(), contains("output", "late"));

        ExpansionApi.ExpansionResponse expanded = client.expand(request(found, "card"));
        assertThat(expanded.getError(), is(""));
        assertThat(
            fieldsOf(expanded, "output"), contains("card", "window_start", "window_end", "spend"));
        assertThat(
            fieldsOf(expanded, "late"), contains("event", "event_time", "watermark", "reason"));

        assertThat(
            client.expand(request(found, "crad")).getError(), containsString("no field \"crad\""));
      } finally {
        channel.shutdownNow();
      }
    }
  }

  private static ExpansionApi.ExpansionRequest request(
      ExpansionApi.SchemaTransformConfig found, String key) throws CoderException {
    Schema schema = SchemaTranslation.schemaFromProto(found.getConfigSchema());
    Row config =
        config(
            schema,
            Map.of(
                "window",
                Map.of("type", "sliding", "size", "1h", "every", "1m"),
                "group_by",
                List.of(key),
                "aggregates",
                SPEND));
    var payload =
        ExternalTransforms.SchemaTransformPayload.newBuilder()
            .setIdentifier(GroupRowsProvider.IDENTIFIER)
            .setConfigurationSchema(found.getConfigSchema())
            .setConfigurationRow(
                ByteString.copyFrom(CoderUtils.encodeToByteArray(RowCoder.of(schema), config)));

    Pipeline caller = Pipeline.create();
    caller.apply(TestStream.create(RowCoder.of(Samples.PAYMENT)).advanceWatermarkToInfinity());
    RunnerApi.Components components = PipelineTranslation.toProto(caller).getComponents();
    return ExpansionApi.ExpansionRequest.newBuilder()
        .setNamespace("expanded")
        .setComponents(components)
        .setTransform(
            RunnerApi.PTransform.newBuilder()
                .setUniqueName("Hourly")
                .putInputs("input", components.getPcollectionsMap().keySet().iterator().next())
                .setSpec(
                    RunnerApi.FunctionSpec.newBuilder()
                        .setUrn(
                            BeamUrns.getUrn(
                                ExternalTransforms.ExpansionMethods.Enum.SCHEMA_TRANSFORM))
                        .setPayload(payload.build().toByteString())))
        .build();
  }

  /** The fields of an output, whose coder must be the one that every language has. */
  private static List<String> fieldsOf(ExpansionApi.ExpansionResponse expanded, String output)
      throws IOException {
    RunnerApi.Components components = expanded.getComponents();
    String coder =
        components
            .getPcollectionsOrThrow(expanded.getTransform().getOutputsOrThrow(output))
            .getCoderId();
    RunnerApi.FunctionSpec spec = components.getCodersOrThrow(coder).getSpec();
    assertThat(spec.getUrn(), is("beam:coder:row:v1"));
    return SchemaTranslation.schemaFromProto(SchemaApi.Schema.parseFrom(spec.getPayload()))
        .getFieldNames();
  }

  @Test
  public void settingsReachTheOperation() {
    Pipeline pipeline = Pipeline.create();
    PCollectionRowTuple input =
        PCollectionRowTuple.of(
            "input",
            pipeline.apply(
                Create.timestamped(payment(0, "a", 1L), payment(4, "a", 2L))
                    .withCoder(RowCoder.of(Samples.PAYMENT))));
    Function<Map<String, ?>, PCollection<Row>> output =
        scope -> {
          Map<String, Object> settings = new HashMap<>(scope);
          settings.putAll(Map.of("aggregates", SPEND, "shards", 1L));
          return input.apply(scope.toString(), transform(settings)).get("output");
        };

    expect(
        "offset",
        output.apply(Map.of("window", Map.of("type", "fixed", "size", "1s", "offset", "3ms"))),
        "@-997 @3 1",
        "@3 @1003 2");
    expect(
        "months",
        output.apply(
            Map.of("window", Map.of("type", "fixed", "size", "1mo", "zone", "Asia/Tokyo"))),
        "@-32400000 @2646000000 3");
    expect(
        "count", output.apply(Map.of("window", Map.of("type", "count", "events", 2L))), "@0 @4 3");
    expect(
        "trailing",
        output.apply(Map.of("trailing", List.of("1m"), "exclude_current", true)),
        "a 1 0.0 NZ null",
        "a 2 1.0 NZ 1");
    expect("running", output.apply(Map.of("running", "never")), "a 1 0.0 NZ 1", "a 2 1.0 NZ 3");
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void wrongSettingsAreRefused() {
    assertRefused(Map.of("aggregates", SPEND), "exactly one of window, trailing and running");
    assertRefused(
        Map.of("aggregates", SPEND, "running", "1 hour"), "running (\"1 hour\") is not a duration");
    assertRefused(
        Map.of("aggregates", SPEND, "running", "1h", "exclude_current", true),
        "no use for \"exclude_current\"");
    assertRefused(
        Map.of("aggregates", SPEND, "window", Map.of("type", "fixed")),
        "the window needs \"size\"");
    assertRefused(
        Map.of("aggregates", SPEND, "window", Map.of("type", "global", "gap", "1m")),
        "no use for \"gap\"");
    assertRefused(
        Map.of("aggregates", List.of(Map.of("name", "n", "fn", "total")), "running", "1h"),
        "no aggregate \"total\"; use count,");
  }

  private static void assertRefused(Map<?, ?> settings, String message) {
    assertThat(
        assertThrows(IllegalArgumentException.class, () -> transform(settings)).getMessage(),
        containsString(message));
  }
}
