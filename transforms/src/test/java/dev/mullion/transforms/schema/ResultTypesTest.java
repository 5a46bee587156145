package dev.mullion.transforms.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.Assert.assertThrows;

import dev.mullion.transforms.Alert;
import dev.mullion.transforms.Alert.Notice;
import dev.mullion.transforms.Late;
import dev.mullion.transforms.Leaderboard.Place;
import dev.mullion.transforms.Sides;
import dev.mullion.transforms.Timeout.Silence;
import dev.mullion.transforms.WindowResult;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.CoderRegistry;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SimpleFunction;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;
import org.junit.Test;

public class ResultTypesTest {
  private static final Instant NOW = Instant.ofEpochMilli(5);

  enum Tier {
    GOLD,
    PLAIN
  }

  record Shop(String name, Tier tier) {}

  @DefaultSchema(RecordSchema.class)
  record Everything(
      int count,
      Double share,
      BigDecimal amount,
      java.time.Instant at,
      LocalDate day,
      UUID id,
      List<Shop> shops,
      Map<String, Tier> tiers,
      @Nullable String note) {}

  record Chain(Chain next) {}

  record Odd(Thread thread) {}

  @Test
  public void everyResultHasACoderAndASchema() throws Exception {
    check(
        new TypeDescriptor<WindowResult<Long>>() {},
        WindowResult.of(0, 9, 7L, 2, WindowResult.Pane.LATE));
    check(
        new TypeDescriptor<WindowResult<List<Long>>>() {},
        WindowResult.global(null, 0, WindowResult.Pane.EARLY));
    check(
        new TypeDescriptor<Late<String>>() {}, new Late<>("a", NOW, NOW, Late.Reason.PARTLY_LATE));
    check(new TypeDescriptor<Silence<Long>>() {}, new Silence<>(NOW, NOW, NOW, 1L));
    check(new TypeDescriptor<Place<String>>() {}, new Place<>("a", 1, 2, true));
    check(new TypeDescriptor<Notice<Long>>() {}, new Notice<>(Alert.Status.values()[0], NOW, 3L));
    for (Sides<Long, String> sides :
        List.<Sides<Long, String>>of(
            Sides.ofLeft(null), Sides.ofRight(null), Sides.both(1L, null), Sides.both(1L, "a"))) {
      check(new TypeDescriptor<Sides<Long, String>>() {}, sides);
    }
  }

  private static <T> void check(TypeDescriptor<T> type, T value) throws Exception {
    assertThat(copy(CoderRegistry.createDefault().getCoder(type), value), is(value));
    assertThat(
        copy(SchemaRegistry.createDefault().getSchemaCoder(RecordRows.detached(type)), value),
        is(value));
  }

  private static <T> T copy(Coder<T> coder, T value) throws CoderException {
    return CoderUtils.clone(SerializableUtils.clone(coder), value);
  }

  @Test
  public void sidesKeepTheBytesThatSavepointsHold() throws CoderException {
    Coder<Sides<Long, Long>> coder = Sides.coder(VarLongCoder.of(), VarLongCoder.of());
    HexFormat hex = HexFormat.of();
    assertThat(hex.formatHex(CoderUtils.encodeToByteArray(coder, Sides.ofLeft(7L))), is("010700"));
    assertThat(
        CoderUtils.decodeFromByteArray(coder, hex.parseHex("000109")), is(Sides.ofRight(9L)));
  }

  static final class UnkeyFn extends DoFn<KV<String, Late<Long>>, Late<Long>> {
    @ProcessElement
    public void process(ProcessContext context) {
      context.output(context.element().getValue());
    }
  }

  static final class Unkey extends SimpleFunction<KV<String, Late<Long>>, Late<Long>> {
    @Override
    public Late<Long> apply(KV<String, Late<Long>> keyed) {
      return keyed.getValue();
    }
  }

  @Test
  public void aFunctionThatPassesAResultOnKeepsTheCoderThatSavepointsHold() {
    Coder<Late<Long>> coder = Late.coder(VarLongCoder.of());
    var late = Pipeline.create().apply(Create.empty(KvCoder.of(StringUtf8Coder.of(), coder)));

    assertThat(late.apply(ParDo.of(new UnkeyFn())).getCoder(), is(coder));
    assertThat(late.apply(MapElements.via(new Unkey())).getCoder(), is(coder));
  }

  @Test
  public void aResultOfAValueThatIsNoFieldHasOnlyACoder() throws Exception {
    var type = RecordRows.detached(new TypeDescriptor<WindowResult<KV<String, Long>>>() {});
    var result = WindowResult.of(0, 9, KV.of("a", 1L), 1, WindowResult.Pane.ON_TIME);
    assertThrows(NoSuchSchemaException.class, () -> SchemaRegistry.createDefault().getSchema(type));
    assertThat(copy(CoderRegistry.createDefault().getCoder(type), result), is(result));
  }

  @Test
  public void aRecordComesBackFromItsRow() throws Exception {
    var value =
        new Everything(
            1,
            0.5,
            new BigDecimal("1.50"),
            java.time.Instant.ofEpochSecond(3, 4),
            LocalDate.of(2024, 2, 29),
            new UUID(1, 2),
            Arrays.asList(new Shop("a", Tier.GOLD), null),
            Map.of("b", Tier.PLAIN),
            null);
    SchemaRegistry schemas = SchemaRegistry.createDefault();
    assertThat(copy(schemas.getSchemaCoder(Everything.class), value), is(value));
    var late = new Late<>(value, NOW, NOW, Late.Reason.LATE);
    assertThat(
        copy(
            schemas.getSchemaCoder(RecordRows.detached(new TypeDescriptor<Late<Everything>>() {})),
            late),
        is(late));
  }

  @Test
  public void aRecordThatNoSchemaHoldsIsRefused() {
    assertThat(refusalOf(Chain.class), containsString("Chain holds itself"));
    assertThat(refusalOf(Odd.class), containsString("no schema type holds a java.lang.Thread"));
  }

  private static String refusalOf(Class<?> type) {
    return assertThrows(
            IllegalArgumentException.class,
            () -> new RecordSchema().schemaFor(TypeDescriptor.of(type)))
        .getMessage();
  }
}
