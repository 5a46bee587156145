package dev.mullion.protobuf;

import static dev.mullion.fixtures.TypedSamples.show;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TypeProto;
import com.google.protobuf.UnknownFieldSet;
import dev.mullion.fixtures.SampleFolder;
import dev.mullion.fixtures.StandInRegistry;
import dev.mullion.format.Formats;
import dev.mullion.format.MessageDecoder;
import dev.mullion.format.MessageReading;
import dev.mullion.format.Projection;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.JobException;
import dev.mullion.job.Settings;
import dev.mullion.registry.Framing;
import dev.mullion.row.ValueType;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public final class ProtobufFormatTest {
  private static final String SHOP =
      "syntax = 'proto3'; package shops; message Shop { string country = 1; }";
  private static final String PAYMENTS =
      """
      syntax = "proto3";
      package pay;
      import "google/protobuf/timestamp.proto";
      import "google/protobuf/wrappers.proto";
      import "google/protobuf/struct.proto";
      import "confluent/meta.proto";
      import "confluent/type/decimal.proto";
      import "shop.proto";
      message Payment {
        string card = 1;
        google.protobuf.Timestamp ts = 2;
        confluent.type.Decimal amount = 3 [(confluent.field_meta) = { params: [{ key: "scale", value: "2" }] }];
        uint64 big = 4;
        float rate = 5;
        optional sint32 tip = 6;
        Kind kind = 7;
        repeated int32 codes = 8;
        map<string, shops.Shop> shops = 9;
        oneof how { string bank = 10; Payment parent = 11; }
        google.protobuf.Int32Value count = 12;
        google.protobuf.Struct extra = 13;
        enum Kind { CARD = 0; CASH = 1; }
      }
      message Refund {
        map<string, int32> first = 1;
        enum Why { NONE = 0; }
        message Line { int32 n = 1; }
        message Note { string text = 1; }
      }
      """;

  @Rule public final SampleFolder folder = new SampleFolder();
  private StandInRegistry registry;
  private int id;

  @Before
  public void start() throws IOException {
    registry = new StandInRegistry(null);
    registry.add("shop", "PROTOBUF", SHOP);
    id =
        registry.add(
            "payments-value",
            "PROTOBUF",
            PAYMENTS,
            new StandInRegistry.Reference("shop.proto", "shop", 1));
  }

  @After
  public void stop() {
    registry.close();
  }

  private MessageReading reading(String yaml) {
    Settings source = folder.settings("{format: protobuf, " + yaml + "}");
    return Formats.forMessages(source).reading(source, ZoneOffset.UTC);
  }

  private MessageDecoder decoder(Projection fields) {
    return reading("registry: '" + registry.url() + "'").decoder(fields);
  }

  private static byte[] framed(int schema, String hex) {
    return ByteString.copyFrom(Framing.header(schema))
        .concat(ByteString.fromHex(hex.replace(" ", "")))
        .toByteArray();
  }

  /** A payment as the library writes it. */
  private byte[] payment(String text) throws IOException {
    Descriptor type =
        ProtoFiles.ofText(PAYMENTS, Map.of("shop.proto", SHOP)).getMessageTypes().get(0);
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    TextFormat.merge(text, message);
    return framed(id, "00" + HexFormat.of().formatHex(message.build().toByteArray()));
  }

  private void assertUnreadable(byte[] message, String words) {
    assertThat(
        assertThrows(UnreadableException.class, () -> decoder(Projection.ALL).decode(message))
            .getMessage(),
        containsString(words));
  }

  @Test
  public void everyTypeKeepsItsValue() throws Exception {
    byte[] message =
        payment(
            """
            card: "a" ts { seconds: 1 nanos: 5 } amount { value: "\\377j" scale: 2 } big: 18446744073709551615 rate: 1.1 tip: 0
            kind: CASH codes: [1, -2] shops { key: "x" value { country: "DE" } } bank: "b" count { }
            extra { fields { key: "l" value { list_value { values { number_value: 1.5 } values { null_value: NULL_VALUE } } } } }""");
    assertEquals(
        "{'card':'a','ts':'1970-01-01T00:00:01.000000005Z','amount':-1.50,'big':18446744073709551615,'rate':1.1,'tip':0,'kind':'CASH',"
            + "'codes':[1,-2],'shops':{'x':{'country':'DE'}},'bank':'b','parent':null,'count':0,'extra':{'l':[1.5,null]}}",
        show(decoder(Projection.ALL).decode(message)));
    assertEquals("{'kind':'CASH'}", show(decoder(Projection.of("kind")).decode(message)));
  }

  @Test
  public void anAbsentFieldIsZeroUnlessItCanBeUnset() throws Exception {
    assertEquals(
        "{'card':'','ts':null,'amount':null,'big':0,'rate':0,'tip':null,'kind':'CARD','codes':[],'shops':{},'bank':null,'parent':null,'count':null,'extra':null}",
        show(decoder(Projection.ALL).decode(payment(""))));
  }

  @Test
  public void theWiresLessUsualFormsAreRead() throws Exception {
    // Items one by one, an unknown symbol and field, a time in two parts, and a choice made twice.
    assertEquals(
        "{'ts':'1970-01-01T00:00:01.000000002Z','kind':'9','codes':[1,2],'bank':null}",
        show(
            decoder(Projection.of("ts", "kind", "codes", "bank"))
                .decode(framed(id, "00 4001 4002 3809 7801 12020801 12021002 520162 5a00"))));
  }

  @Test
  public void theIndexesPickTheMessage() throws Exception {
    MessageDecoder decoder = decoder(Projection.ALL);
    assertEquals("{'first':{}}", show(decoder.decode(framed(id, "0202"))));
    assertEquals("{'text':'x'}", show(decoder.decode(framed(id, "040202 0a0178"))));
    assertUnreadable(framed(id, "0204"), "does not have");
    assertUnreadable(framed(id, ""), "does not have");
  }

  @Test
  public void aBadRecordIsRefused() {
    assertUnreadable(framed(id, "00 0801"), "card holds another type");
    assertUnreadable(framed(id, "00 0affffffff07"), "cut short");
    assertUnreadable(framed(id, "00 42 ffffffff07 01"), "cut short");
    assertUnreadable(framed(id, "00" + "7b".repeat(100_000)), "cut short");
    assertUnreadable(framed(id, "00" + "4a00".repeat(2_000_000)), "limit of 16 MiB");
    assertUnreadable(framed(registry.add("lost", "PROTOBUF", PAYMENTS), "00"), "shop.proto");
  }

  @Test
  public void nestingPastTheLimitIsRefused() {
    ByteString chain = ByteString.EMPTY;
    for (int i = 0; i < 300; i++) {
      chain =
          UnknownFieldSet.newBuilder()
              .addField(11, UnknownFieldSet.Field.newBuilder().addLengthDelimited(chain).build())
              .build()
              .toByteString();
    }
    assertUnreadable(
        framed(id, "00" + HexFormat.of().formatHex(chain.toByteArray())), "nesting limit");
    for (int depth : List.of(300, 50_000)) {
      assertUnreadable(
          framed(
              registry.add("deep", "PROTOBUF", "message M { ".repeat(depth) + "}".repeat(depth)),
              "00"),
          "nesting limit");
    }
  }

  @Test
  public void aDescriptorSetReadsBareRecordsAndGivesTheirTypes() throws Exception {
    // Protobuf's own compiled files stand in for a user's.
    folder.write(
        "types.desc",
        FileDescriptorSet.newBuilder()
            .addFile(TypeProto.getDescriptor().toProto())
            .addFile(SourceContextProto.getDescriptor().toProto())
            .addFile(ProtoText.parse("shop.proto", SHOP))
            .build()
            .toByteArray());
    MessageReading reading = reading("schema: types.desc, message: google.protobuf.Enum");
    assertEquals(
        ValueType.TEXT,
        reading.schema().orElseThrow().valueTypes().get("source_context.file_name"));
    var message = com.google.protobuf.Enum.newBuilder().setName("n");
    message.addEnumvalueBuilder().setNumber(3);
    assertEquals(
        "{'name':'n','enumvalue':[{'name':'','number':3,'options':[]}]}",
        show(
            reading
                .decoder(Projection.of("name", "enumvalue"))
                .decode(message.build().toByteArray())));
    assertThat(
        assertThrows(JobException.class, () -> reading("schema: types.desc, message: shops.Shp"))
            .getMessage(),
        containsString("shops.Shop"));
  }

  @Test
  public void aProtoFileWithOneMessageNeedsNoName() throws Exception {
    folder.write("shop.proto", SHOP);
    folder.write("shop.desc", SHOP);
    MessageDecoder decoder = reading("schema: shop.proto").decoder(Projection.ALL);
    assertEquals("{'country':'DE'}", show(decoder.decode(new byte[] {10, 2, 'D', 'E'})));
    assertThat(
        assertThrows(UnreadableException.class, () -> decoder.decode(framed(id, "00")))
            .getMessage(),
        containsString("need registry"));
    assertThat(
        assertThrows(JobException.class, () -> reading("schema: shop.desc")).getMessage(),
        containsString("not a descriptor set"));
  }
}
