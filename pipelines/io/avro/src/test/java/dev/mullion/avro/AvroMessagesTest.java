package dev.mullion.avro;

import static dev.mullion.fixtures.TypedSamples.exactly;
import static dev.mullion.fixtures.TypedSamples.row;
import static dev.mullion.fixtures.TypedSamples.show;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import dev.mullion.column.BatchBuilder;
import dev.mullion.fixtures.SampleFolder;
import dev.mullion.fixtures.StandInRegistry;
import dev.mullion.fixtures.TypedSamples;
import dev.mullion.format.Formats;
import dev.mullion.format.JsonFormat;
import dev.mullion.format.MessageDecoder;
import dev.mullion.format.MessageReading;
import dev.mullion.format.MessageWriting;
import dev.mullion.format.Projection;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.JobException;
import dev.mullion.job.Settings;
import dev.mullion.registry.Framing;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import io.apicurio.registry.resolver.DefaultSchemaResolver;
import io.apicurio.registry.resolver.ParsedSchemaImpl;
import io.apicurio.registry.resolver.SchemaLookupResult;
import io.apicurio.registry.resolver.SchemaParser;
import io.apicurio.registry.serde.SerdeConfig;
import io.apicurio.registry.serde.avro.AvroKafkaSerializer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public final class AvroMessagesTest {
  private static final String FIRST =
      AvroSamples.record("{'name':'card','type':'string'},{'name':'amount','type':'int'}");
  private static final String SECOND =
      AvroSamples.record(
          "{'name':'amount','type':'double'},{'name':'shop','type':'string'},{'name':'card','type':'string'}");

  @Rule public final SampleFolder folder = new SampleFolder();
  private StandInRegistry registry;

  @Before
  public void start() throws IOException {
    registry = new StandInRegistry(null);
    registry.requireBackward(
        (newer, older) ->
            SchemaCompatibility.checkReaderWriterCompatibility(
                        AvroSamples.parse(newer), AvroSamples.parse(older))
                    .getType()
                == SchemaCompatibilityType.COMPATIBLE);
  }

  @After
  public void stop() {
    registry.close();
  }

  private MessageReading reading(String yaml) {
    Settings source = folder.settings("{format: avro, " + yaml + "}");
    return Formats.forMessages(source).reading(source, ZoneOffset.UTC);
  }

  private MessageDecoder decoder(Projection fields) {
    return reading("registry: '" + registry.url() + "'").decoder(fields);
  }

  private MessageWriting.Encoder encoder(String topic, Map<String, ValueType> known) {
    return new AvroFormat()
        .writing(folder.settings("registry: " + registry.url()), ZoneOffset.UTC)
        .orElseThrow()
        .encoder(topic, known);
  }

  private byte[] framed(String schema, String json) throws IOException {
    return AvroSamples.message(
        Framing.header(registry.add("payments-value", "AVRO", schema.replace('\'', '"'))),
        schema,
        json);
  }

  private static void assertUnreadable(MessageDecoder decoder, byte[] message, String words) {
    assertThat(
        assertThrows(UnreadableException.class, () -> decoder.decode(message)).getMessage(),
        containsString(words));
  }

  private String readByLibrary(byte[] message) throws IOException {
    var schema = AvroSamples.parse(registry.text(ByteBuffer.wrap(message).getInt(1)));
    var in =
        DecoderFactory.get()
            .binaryDecoder(message, Framing.BYTES, message.length - Framing.BYTES, null);
    String text = new GenericDatumReader<>(schema).read(null, in).toString();
    assertTrue(in.isEnd());
    return text;
  }

  @Test
  public void eachRecordIsReadByItsOwnSchemaWhichIsFetchedOnce() throws Exception {
    MessageDecoder decoder = decoder(Projection.of("card", "amount"));
    for (int i = 0; i < 3; i++) {
      assertEquals(
          "{'card':'a','amount':5}",
          show(decoder.decode(framed(FIRST, "{'card':'a','amount':5}"))));
      BatchBuilder cells = new BatchBuilder();
      assertTrue(decoder.scan(framed(SECOND, "{'card':'b','amount':2.5,'shop':'x'}"), cells));
      assertEquals("{'amount':2.5,'card':'b'}", show(cells.row()));
    }
    assertEquals(2, registry.requests());
  }

  @Test
  public void whatApicuriosSerializerWritesIsRead() throws Exception {
    var schema = AvroSamples.parse(SECOND);
    var found =
        SchemaLookupResult.<Schema>builder()
            .parsedSchema(new ParsedSchemaImpl<Schema>().setParsedSchema(schema))
            .globalId(registry.add("payments-value", "AVRO", SECOND))
            .build();
    // Its own resolver speaks Apicurio's API, and not Confluent's.
    var resolver =
        new DefaultSchemaResolver<Schema, Object>() {
          @Override
          public void configure(Map<String, ?> settings, SchemaParser<Schema, Object> parser) {}

          @Override
          public SchemaLookupResult<Schema> resolveSchema(
              io.apicurio.registry.resolver.data.Record<Object> record) {
            return found;
          }
        };
    var serializer = new AvroKafkaSerializer<>(resolver);
    serializer.configure(
        Map.of(SerdeConfig.ENABLE_HEADERS, false, SerdeConfig.ENABLE_CONFLUENT_ID_HANDLER, true),
        false);
    byte[] message =
        serializer.serialize(
            "payments", AvroSamples.datum(schema, "{'card':'b','amount':2.5,'shop':'x'}"));
    assertEquals(
        "{'amount':2.5,'shop':'x','card':'b'}", show(decoder(Projection.ALL).decode(message)));
  }

  @Test
  public void aSchemaMayBeAUnionOfOthersThatItRefersTo() throws Exception {
    registry.add("card/id", "AVRO", "{\"type\":\"enum\",\"name\":\"Card\",\"symbols\":[\"VISA\"]}");
    registry.add(
        "payment",
        "AVRO",
        AvroSamples.record("{'name':'card','type':'Card'}"),
        new StandInRegistry.Reference("Card", "card/id", 1));
    int id =
        registry.add(
            "events-value",
            "AVRO",
            "[\"string\",\"Payment\"]",
            new StandInRegistry.Reference("Payment", "payment", 1));
    MessageDecoder decoder = decoder(Projection.ALL);
    assertEquals("{'card':'VISA'}", show(decoder.decode(new byte[] {0, 0, 0, 0, (byte) id, 2, 0})));
    assertEquals(
        "{'value':'x'}", show(decoder.decode(new byte[] {0, 0, 0, 0, (byte) id, 0, 2, 'x'})));
  }

  @Test
  public void aBadRecordIsNamedForWhatItIsAndStopsNothing() throws Exception {
    MessageDecoder decoder = decoder(Projection.ALL);
    byte[] good = framed(FIRST, "{'card':'a','amount':5}");
    assertUnreadable(decoder, "{\"card\":1}".getBytes(UTF_8), "looks like JSON");
    assertUnreadable(decoder, new byte[0], "zero byte");
    assertUnreadable(decoder, Framing.header(99), "the schema 99, which the Schema Registry at");
    assertUnreadable(decoder, Framing.header(registry.add("p", "PROTOBUF", "")), "PROTOBUF");
    assertUnreadable(decoder, Framing.header(registry.add("q", "AVRO", "{")), "not valid");
    assertUnreadable(decoder, Arrays.copyOf(good, good.length - 1), "does not match");
    assertUnreadable(decoder, Arrays.copyOf(good, good.length + 1), "left over");
    assertUnreadable(new JsonFormat.Messages().decoder(Projection.ALL), good, "set format to avro");
    assertEquals("{'card':'a','amount':5}", show(decoder.decode(good)));
    assertEquals("0x000000000102610a", decoder.raw(good));
  }

  @Test
  public void aSchemaFileReadsBareRecordsAndGivesTheirTypes() throws Exception {
    folder.write("payment.avsc", "\ufeff" + FIRST);
    MessageReading reading = reading("schema: payment.avsc");
    assertEquals(
        Map.of("card", ValueType.TEXT, "amount", ValueType.INTEGER),
        reading.schema().orElseThrow().valueTypes());
    MessageDecoder decoder = reading.decoder(Projection.ALL);
    assertEquals(
        "{'card':'a','amount':5}",
        show(decoder.decode(AvroSamples.message(new byte[0], FIRST, "{'card':'a','amount':5}"))));
    assertUnreadable(decoder, framed(FIRST, "{'card':'a','amount':5}"), "need registry");
  }

  @Test
  public void wrongSettingsAreRefused() throws IOException {
    folder.write("bad.avsc", "record Payment {}");
    Map.of(
            "a: 1",
            "add registry",
            "schema: none.avsc",
            "does not exist",
            "schema: bad.avsc",
            "not JSON",
            "schema: x, registry: 'http://127.0.0.1'",
            "keep one")
        .forEach(
            (yaml, words) ->
                assertThat(
                    assertThrows(JobException.class, () -> reading(yaml)).getMessage(),
                    containsString(words)));
  }

  @Test
  public void knownTypesAreRegisteredAsSuch() throws Exception {
    Map<String, ValueType> known = new LinkedHashMap<>();
    known.put("n", ValueType.INTEGER);
    known.put("t", ValueType.TIME);
    byte[] message =
        encoder("out", known)
            .encode(
                Row.of(Layout.of("n", "t", "id"), BigDecimal.TEN, Instant.ofEpochSecond(1), "x"));
    assertEquals("{\"n\": 10, \"t\": 1000000, \"id\": \"x\"}", readByLibrary(message));
    assertThat(registry.versions("out-value").get(0), containsString("timestamp-micros"));
  }

  @Test
  public void aSubjectsOwnSchemaIsUsedWhileTheRowsFitIt() throws Exception {
    int id = registry.add("out-value", "AVRO", FIRST);
    MessageWriting.Encoder encoder = encoder("out", Map.of());
    assertArrayEquals(
        AvroSamples.message(Framing.header(id), FIRST, "{'card':'a','amount':5}"),
        encoder.encode(row("{'amount':5,'card':'a'}")));
    registry.requireBackward((newer, older) -> false);
    assertThat(
        assertThrows(
                BadValueException.class, () -> encoder.encode(row("{'amount':5.5,'card':'a'}")))
            .getMessage(),
        containsString("incompatible"));
    registry.failWith(503);
    assertThrows(SchemaUnavailableException.class, () -> encoder.encode(row("{'other':1}")));
  }

  @Test
  public void writersWidenOneSubjectCompatiblyAndLoseNothing() throws Exception {
    MessageDecoder decoder = decoder(Projection.ALL);
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      List<MessageWriting.Encoder> writers =
          List.of(
              encoder("t" + seed, Map.of()), encoder("t" + seed, Map.of("a", ValueType.INTEGER)));
      for (Row row : TypedSamples.random(random, 15)) {
        byte[] message = writers.get(random.nextInt(2)).encode(row);
        assertEquals("seed " + seed, exactly(row), exactly(decoder.decode(message)));
        assertFalse(readByLibrary(message).isEmpty());
      }
    }
  }
}
