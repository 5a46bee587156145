package dev.mullion.avro;

import static dev.mullion.fixtures.TypedSamples.exactly;
import static dev.mullion.fixtures.TypedSamples.show;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import com.github.luben.zstd.Zstd;
import dev.mullion.fixtures.SampleFolder;
import dev.mullion.fixtures.TypedSamples;
import dev.mullion.format.Formats;
import dev.mullion.format.Projection;
import dev.mullion.format.SchemaInference;
import dev.mullion.format.TypedFile;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.row.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.Rule;
import org.junit.Test;

public final class AvroFileTest {
  private static final TypedFileFormat AVRO = Formats.forFiles("avro").orElseThrow();
  private static final String NUMBERED =
      AvroSamples.record("{'name':'n','type':'long'},{'name':'s','type':'string'}");

  @Rule public final SampleFolder folder = new SampleFolder();

  private Path written(String schemaText, String codec, List<String> records) throws IOException {
    Schema schema = AvroSamples.parse(schemaText);
    Path file = folder.path("in.avro");
    try (var writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.fromString(codec)).create(schema, file.toFile());
      for (String record : records) {
        writer.append(AvroSamples.datum(schema, record));
      }
    }
    return file;
  }

  /** A file of one block, which is taken as it is. */
  private static byte[] byHand(String schema, String codec, long count, byte[] block)
      throws IOException {
    var bytes = new ByteArrayOutputStream();
    Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    out.writeFixed(AvroFile.MAGIC.getBytes(US_ASCII));
    out.writeLong(2);
    for (String text : List.of("avro.schema", schema.replace('\'', '"'), "avro.codec", codec)) {
      out.writeString(text);
    }
    out.writeLong(0);
    out.writeFixed(new byte[16]);
    out.writeLong(count);
    out.writeBytes(block);
    out.writeFixed(new byte[16]);
    return bytes.toByteArray();
  }

  private void assertRefused(byte[] bytes, Projection fields, String words) throws IOException {
    Path file = Files.write(folder.path("bad.avro"), bytes);
    assertThat(
        assertThrows(IOException.class, () -> TypedSamples.read(AVRO, file, fields)).getMessage(),
        containsString(words));
  }

  @Test
  public void everyTypeKeepsItsValueAndCanBePassedOver() throws IOException {
    String schema =
        AvroSamples.record(
            """
            {'name':'ok','type':'boolean'},{'name':'f','type':'float'},{'name':'d','type':['null','double']},
            {'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}},
            {'name':'t','type':{'type':'long','logicalType':'timestamp-micros'}},
            {'name':'day','type':{'type':'int','logicalType':'date'}},
            {'name':'kind','type':{'type':'enum','name':'Kind','symbols':['A','B']}},
            {'name':'hash','type':{'type':'fixed','name':'Hash','size':2}},
            {'name':'tags','type':{'type':'map','values':{'type':'array','items':['null','int','string']}}},
            {'name':'chain','type':{'type':'record','name':'Link','fields':[{'name':'id','type':'long'},{'name':'next','type':['null','Link']}]}},
            {'name':'last','type':'string'}""");
    String record =
        """
        {'ok':true,'f':1.1,'d':{'double':10.1},'price':'\\u00ff\\u006a','t':-1,'day':19801,'kind':'B','hash':'\\u0000\\u00ff',
         'tags':{'x':[null,{'int':1},{'string':'s'}]},'chain':{'id':1,'next':{'Link':{'id':2,'next':null}}},'last':'e\\u0301'}""";
    Path file = written(schema, "null", List.of(record));
    assertEquals(
        "{'ok':true,'f':1.1,'d':10.1,'price':-1.50,'t':'1969-12-31T23:59:59.999999Z','day':'2024-03-19','kind':'B','hash':'0x00ff',"
            + "'tags':{'x':[null,1,'s']},'chain':{'id':1,'next':{'id':2,'next':null}},'last':'é'}",
        show(TypedSamples.read(AVRO, file, Projection.ALL).get(0)));
    assertEquals("{'last':'é'}", show(TypedSamples.read(AVRO, file, Projection.of("LAST")).get(0)));
    try (TypedFile in = AVRO.open(FileChannel.open(file), ZoneOffset.UTC)) {
      assertEquals(
          "{ok=BOOLEAN, f=DOUBLE, d=DOUBLE, price=DECIMAL, t=TIME, kind=TEXT, hash=TEXT, chain.id=INTEGER, last=TEXT}",
          in.schema().valueTypes().toString());
    }
  }

  @Test
  public void everyCodecIsRead() throws IOException {
    for (String codec : List.of("null", "deflate", "snappy", "zstandard", "bzip2", "xz")) {
      Path file = written(NUMBERED, codec, List.of("{'n':7,'s':'x'}"));
      assertEquals(
          codec,
          List.of(TypedSamples.row("{'n':7,'s':'x'}")),
          TypedSamples.read(AVRO, file, Projection.ALL));
    }
  }

  @Test
  public void eachSplitBeginsAtItsRow() throws IOException {
    Path file =
        written(
            NUMBERED,
            "null",
            IntStream.range(0, 300)
                .mapToObj(n -> "{'n':%d,'s':'%s'}".formatted(n, "x".repeat(1_000)))
                .toList());
    try (TypedFile in = AVRO.open(FileChannel.open(file), ZoneOffset.UTC)) {
      assertTrue(in.splits().size() > 1);
      for (TypedFile.Split split : in.splits()) {
        List<Row> rest = TypedSamples.rest(in.read(split, Projection.of("n")));
        assertEquals(BigDecimal.valueOf(split.firstRow()), rest.get(0).get(0));
        assertEquals(300 - split.firstRow(), rest.size());
      }
    }
  }

  @Test
  public void nothingIsRoundedOrLost() throws IOException {
    Path file = folder.path("out.avro");
    for (int seed = 0; seed < 60; seed++) {
      List<Row> rows = TypedSamples.random(new Random(seed), 1 + seed);
      TypedSamples.write(
          AVRO,
          file,
          seed % 2 == 0
              ? SchemaInference.ofWholeOutput(Map.of())
              : SchemaInference.ofEndlessOutput(Map.of()),
          rows);
      assertEquals(
          "seed " + seed, exactly(rows), exactly(TypedSamples.read(AVRO, file, Projection.ALL)));
      try (var library = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
        List<Object> records = new ArrayList<>();
        library.forEach(records::add);
        assertEquals(rows.size(), records.size());
      }
    }
  }

  @Test
  public void aBlockThatExpandsWithoutEndIsRefused() throws IOException {
    var frames = new ByteArrayOutputStream();
    byte[] frame = Zstd.compress(new byte[8 << 20]);
    for (int i = 0; i < 2_000; i++) {
      frames.write(frame);
    }
    assertRefused(
        byHand(NUMBERED, "zstandard", 1, frames.toByteArray()),
        Projection.ALL,
        "which is the limit");
    assertRefused(
        byHand(NUMBERED, "snappy", 1, HexFormat.of().parseHex("ffffffff0700000000")),
        Projection.ALL,
        "which is the limit");
  }

  @Test
  public void aLengthThatLiesIsRefused() throws IOException {
    byte[] huge = HexFormat.of().parseHex("feffffffffffffff7f");
    String nulls = AvroSamples.record("{'name':'l','type':{'type':'array','items':'null'}}");
    for (Projection fields : List.of(Projection.ALL, Projection.of())) {
      assertRefused(byHand("'string'", "null", 1, huge), fields, "claims more bytes");
      assertRefused(byHand(nulls, "null", 1, huge), fields, "limit of 16 MiB");
      assertRefused(
          byHand("'null'", "null", Integer.MAX_VALUE, new byte[0]),
          fields,
          "more records than it can hold");
      assertRefused(byHand("'int'", "null", 1, new byte[2]), fields, "left over");
    }
  }

  @Test
  public void nestingPastTheLimitIsRefused() throws IOException {
    String chain = AvroSamples.record("{'name':'next','type':['null','Payment']}");
    byte[] links = new byte[100_000];
    Arrays.fill(links, (byte) 2);
    String doubling = "{'type':'record','name':'R0','fields':[]}";
    for (int level = 1; level < 60; level++) {
      doubling =
          "{'type':'record','name':'R%d','fields':[{'name':'a','type':%s},{'name':'b','type':'R%d'}]}"
              .formatted(level, doubling, level - 1);
    }
    for (Projection fields : List.of(Projection.ALL, Projection.of())) {
      for (int depth : List.of(300, 50_000)) {
        assertRefused(
            byHand(
                "{'type':'array','items':".repeat(depth) + "'int'" + "}".repeat(depth),
                "null",
                1,
                new byte[1]),
            fields,
            "nesting limit");
      }
      assertRefused(byHand(chain, "null", 1, links), fields, "nesting limit");
      assertRefused(byHand(doubling, "null", 1, new byte[0]), fields, "limit of 16 MiB");
    }
  }

  @Test
  public void aFileThatIsCutOrSpoiledIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(written(NUMBERED, "snappy", List.of("{'n':7,'s':'x'}")));
    int header = Files.readAllBytes(written(NUMBERED, "snappy", List.of())).length;
    for (int at = 4; at < whole.length; at++) {
      if (at != header) {
        assertRefused(Arrays.copyOf(whole, at), Projection.ALL, "cut short");
      }
      if (at >= header) {
        byte[] spoiled = whole.clone();
        spoiled[at] ^= 0x44;
        assertRefused(spoiled, Projection.ALL, "Avro");
      }
    }
  }
}
