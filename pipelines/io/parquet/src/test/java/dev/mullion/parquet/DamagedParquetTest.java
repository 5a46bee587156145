package dev.mullion.parquet;

import static dev.mullion.fixtures.TypedSamples.row;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import com.github.luben.zstd.Zstd;
import dev.mullion.fixtures.SampleFolder;
import dev.mullion.fixtures.TypedSamples;
import dev.mullion.format.Projection;
import dev.mullion.format.SchemaInference;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;
import org.junit.Rule;
import org.junit.Test;
import org.xerial.snappy.Snappy;

/** Files that are made by hand, or spoiled. */
public final class DamagedParquetTest {
  private static final TypedFileFormat PARQUET = new ParquetFormat();

  @Rule public final SampleFolder folder = new SampleFolder();

  private List<Row> read(byte[] bytes) throws IOException {
    return TypedSamples.read(
        PARQUET, Files.write(folder.path("in.parquet"), bytes), Projection.ALL);
  }

  private void assertRefused(byte[] bytes, String words) {
    assertThat(
        assertThrows(IOException.class, () -> read(bytes)).getMessage(), containsString(words));
  }

  private static SchemaElement column(Type type, FieldRepetitionType repetition) {
    return new SchemaElement("c").setType(type).setRepetition_type(repetition);
  }

  /** A file with one page, which claims to expand to {@code size}. */
  private static byte[] onePage(
      SchemaElement column,
      int rows,
      int values,
      Encoding encoding,
      CompressionCodec codec,
      byte[] page,
      int size)
      throws IOException {
    var data = new ByteArrayOutputStream();
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, size, page.length)
            .setData_page_header(new DataPageHeader(values, encoding, Encoding.RLE, Encoding.RLE)),
        data);
    data.write(page);
    var chunk =
        new ColumnMetaData(
            column.getType(), List.of(encoding), List.of("c"), codec, values, size, data.size(), 4);
    var group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), size, rows);
    return file(
        data.toByteArray(),
        new FileMetaData(
            1, List.of(new SchemaElement("row").setNum_children(1), column), rows, List.of(group)));
  }

  private static byte[] plainPage(Type type, int rows, Encoding encoding, byte[] page)
      throws IOException {
    return onePage(
        column(type, FieldRepetitionType.REQUIRED),
        rows,
        rows,
        encoding,
        CompressionCodec.UNCOMPRESSED,
        page,
        page.length);
  }

  private static byte[] file(byte[] data, FileMetaData footer) throws IOException {
    var bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    return file(data, bytes.toByteArray());
  }

  private static byte[] file(byte[] data, byte[] footer) {
    byte[] magic = "PAR1".getBytes(US_ASCII);
    return ByteBuffer.allocate(data.length + footer.length + 12)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(magic)
        .put(data)
        .put(footer)
        .putInt(footer.length)
        .put(magic)
        .array();
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  @Test
  public void int96IsATime() throws IOException {
    byte[] time =
        ByteBuffer.allocate(12)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(3_600_000_000_001L)
            .putInt(2_454_833)
            .array();
    assertEquals(
        Instant.parse("2009-01-01T01:00:00.000000001Z"),
        read(plainPage(Type.INT96, 1, Encoding.PLAIN, time)).get(0).get(0));
  }

  @Test
  public void textMayShareItsStartWithTheValueBefore() throws IOException {
    List<String> texts = IntStream.range(0, 3_000).mapToObj(i -> "card " + i * 37).toList();
    try (ValuesWriter writer =
        new DeltaByteArrayWriter(64, 1 << 20, new HeapByteBufferAllocator())) {
      texts.forEach(text -> writer.writeBytes(Binary.fromString(text)));
      var page = new ByteArrayOutputStream();
      writer.getBytes().writeAllTo(page);
      List<Row> rows =
          read(
              plainPage(
                  Type.BYTE_ARRAY, texts.size(), Encoding.DELTA_BYTE_ARRAY, page.toByteArray()));
      assertEquals(texts, rows.stream().map(row -> row.get(0)).toList());
    }
  }

  @Test
  public void aPageThatExpandsWithoutEndIsRefused() throws IOException {
    SchemaElement column = column(Type.INT32, FieldRepetitionType.REQUIRED);
    byte[] zeros = new byte[1 << 20];
    assertRefused(
        onePage(
            column,
            1,
            1,
            Encoding.PLAIN,
            CompressionCodec.ZSTD,
            Zstd.compress(zeros),
            Integer.MAX_VALUE),
        "which is the limit");
    assertRefused(
        onePage(column, 1, 1, Encoding.PLAIN, CompressionCodec.ZSTD, Zstd.compress(zeros), 4),
        "cannot be decompressed");
    assertRefused(
        onePage(column, 1, 1, Encoding.PLAIN, CompressionCodec.SNAPPY, Snappy.compress(zeros), 4),
        "does not expand to the size");
  }

  @Test
  public void aListThatExpandsWithoutEndIsRefused() throws IOException {
    // One row: a first value and then a run of a billion more, all from a few bytes.
    byte[] page =
        hex("08000000 0200 feffffff07 01  06000000 feffffff07 01  00000000 feffffff07 01");
    assertRefused(
        onePage(
            column(Type.BOOLEAN, FieldRepetitionType.REPEATED),
            1,
            1 << 29,
            Encoding.RLE,
            CompressionCodec.UNCOMPRESSED,
            page,
            page.length),
        "past the limit of 16 MiB");
  }

  @Test
  public void aLengthThatLiesIsRefused() throws IOException {
    assertRefused(plainPage(Type.BYTE_ARRAY, 1, Encoding.PLAIN, hex("ffffff7f 41")), "damaged");
    assertRefused(
        plainPage(Type.INT64, 1, Encoding.DELTA_BINARY_PACKED, hex("8001 04 ffffffff07 00")),
        "which is the limit");
    assertRefused(plainPage(Type.INT32, 1_000_000, Encoding.PLAIN, hex("01000000")), "damaged");
    // A footer whose schema claims two billion fields.
    assertRefused(file(new byte[0], hex("1502 19fc f0ffffff07")), "damaged");
  }

  @Test
  public void nestingPastTheLimitIsRefused() throws IOException {
    List<SchemaElement> schema =
        new ArrayList<>(
            Collections.nCopies(
                20_000,
                new SchemaElement("g")
                    .setNum_children(1)
                    .setRepetition_type(FieldRepetitionType.OPTIONAL)));
    schema.add(column(Type.INT32, FieldRepetitionType.REQUIRED));
    assertRefused(file(new byte[0], new FileMetaData(1, schema, 0, List.of())), "nesting limit");
    assertRefused(file(new byte[0], hex("fc".repeat(200_000))), "damaged");
  }

  @Test
  public void aSpoiledFileIsRefusedOrGivesTheSameValues() throws IOException {
    Path file = folder.path("whole.parquet");
    List<Row> rows =
        List.of(row("{'n':1,'s':'one','l':[{'a':1},null]}"), row("{'n':2,'s':'two','l':[]}"));
    TypedSamples.write(PARQUET, file, SchemaInference.ofWholeOutput(Map.of()), rows);
    byte[] whole = Files.readAllBytes(file);
    int footer =
        whole.length
            - 8
            - ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - 8);
    Random random = new Random(1);
    for (int at = 0; at < whole.length; at++) {
      assertRefused(Arrays.copyOf(whole, at), "cut short");
      for (int trial = 0; trial < 4; trial++) {
        byte[] spoiled = whole.clone();
        spoiled[at] ^= (byte) (1 + random.nextInt(255));
        try {
          List<Row> found = read(spoiled);
          // No checksum covers the footer, where a name or a type may become another.
          assertTrue("byte " + at, at >= footer || found.equals(rows));
        } catch (IOException | BadValueException e) {
          assertFalse(e.getMessage(), e.getMessage().contains("java."));
        }
      }
    }
  }
}
