package dev.mullion.parquet;

import static dev.mullion.fixtures.TypedSamples.exactly;
import static dev.mullion.fixtures.TypedSamples.row;
import static dev.mullion.fixtures.TypedSamples.show;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SampleFolder;
import dev.mullion.fixtures.TypedSamples;
import dev.mullion.format.Formats;
import dev.mullion.format.Projection;
import dev.mullion.format.SchemaInference;
import dev.mullion.format.TypedFile;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.row.RowBuilder;
import dev.mullion.row.ValueType;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;

public final class ParquetFormatTest {
  private static final TypedFileFormat PARQUET = Formats.forFiles("parquet").orElseThrow();

  @ClassRule public static final DuckDb DUCK = new DuckDb();
  @Rule public final SampleFolder folder = new SampleFolder();

  private Path written(String select, String options) throws SQLException {
    Path file = folder.path("in.parquet");
    DUCK.run("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(select, file, options));
    return file;
  }

  private static List<String> shown(Path file, Projection fields) throws IOException {
    return TypedSamples.read(PARQUET, file, fields).stream().map(TypedSamples::show).toList();
  }

  private static List<Row> readByDuckDb(Path file) throws SQLException {
    return DUCK.query("SELECT to_json(t) FROM '" + file + "' t").stream()
        .map(TypedSamples::row)
        .toList();
  }

  @Test
  public void everyTypeKeepsItsValue() throws Exception {
    Path file =
        written(
            """
            SELECT true b, -7::TINYINT i8, 4294967295::UINTEGER u32, 18446744073709551615::UBIGINT u64,
              (-9223372036854775807 - 1)::BIGINT i64, 1.1::FLOAT f, 0.1::DOUBLE + 0.2::DOUBLE d, 2.5e-9::DOUBLE tiny, 'NaN'::DOUBLE nan,
              -1.50::DECIMAL(4,2) d4, -12345678901234567890.123::DECIMAL(38,3) d38, 'e' || chr(769) s,
              DATE '1969-12-31' AS day, TIME '09:30:00.25' clock, TIMESTAMPTZ '2024-03-19 10:00:00.000001+02' t,
              '2024-03-19 10:00:00.123456789'::TIMESTAMP_NS ns, TIMESTAMP '9999-12-31 00:00:00' far,
              '00000000-0000-0000-0000-0000000000ff'::UUID id, '\\xFF\\x00'::BLOB bytes, '{"a":[1]}'::JSON j,
              INTERVAL '1 month 2 days 3.5 seconds' span, [[1, NULL], [], NULL] lists,
              {'k': {'n': 1}, 'l': [{'v': 'x'}]} nested, MAP {1: 'one', 2: NULL} AS map""",
            "");
    assertEquals(
        List.of(
            "{'b':true,'i8':-7,'u32':4294967295,'u64':18446744073709551615,'i64':-9223372036854775808,"
                + "'f':1.1,'d':0.30000000000000004,'tiny':0.0000000025,'nan':null,'d4':-1.50,'d38':-12345678901234567890.123,'s':'é',"
                + "'day':'1969-12-31','clock':'09:30:00.25','t':'2024-03-19T08:00:00.000001Z','ns':'2024-03-19T10:00:00.123456789Z',"
                + "'far':'9999-12-31T00:00:00Z','id':'00000000-0000-0000-0000-0000000000ff','bytes':'0xff00','j':{'a':[1]},"
                + "'span':'P1M2DT3.5S','lists':[[1,null],[],null],'nested':{'k':{'n':1},'l':[{'v':'x'}]},'map':{'1':'one','2':null}}"),
        shown(file, Projection.ALL));
  }

  @Test
  public void aTimeWithoutAZoneIsInTheSources() throws Exception {
    Path file =
        written(
            "SELECT TIMESTAMP '2024-07-01 12:00:00' wall, TIMESTAMPTZ '2024-07-01 12:00:00+00' utc",
            "");
    try (TypedFile in = PARQUET.open(FileChannel.open(file), ZoneId.of("Europe/Berlin"))) {
      assertEquals(Map.of("wall", ValueType.TIME, "utc", ValueType.TIME), in.schema().valueTypes());
      assertEquals(
          "{'wall':'2024-07-01T10:00:00Z','utc':'2024-07-01T12:00:00Z'}",
          show(TypedSamples.rest(in.read(TypedFile.Split.FIRST, Projection.ALL)).get(0)));
    }
  }

  @Test
  public void everyCodecAndEncodingGivesWhatDuckDbReads() throws Exception {
    String rows =
        """
        SELECT i, (i * 7919 % 10007 - 5000)::INT n, CASE WHEN i % 3 > 0 THEN 'card ' || i % 50 END card, 'id ' || i * i id,
          i / 8 d, i % 2 = 0 even, CASE WHEN i % 7 > 0 THEN range(i % 4) END items, {'a': i % 5, 'b': 'x' || i} s
        FROM range(4500) t(i)""";
    for (String options :
        List.of(
            "uncompressed",
            "snappy, PARQUET_VERSION v2",
            "gzip",
            "zstd, PARQUET_VERSION v2",
            "lz4_raw",
            "brotli")) {
      Path file = written(rows, ", ROW_GROUP_SIZE 2048, COMPRESSION " + options);
      assertEquals(
          options,
          exactly(readByDuckDb(file)),
          exactly(TypedSamples.read(PARQUET, file, Projection.ALL)));
    }
  }

  @Test
  public void eachRowGroupCanBeReadWithoutThoseBeforeIt() throws Exception {
    Path file = written("SELECT i FROM range(5000) t(i)", ", ROW_GROUP_SIZE 2048");
    try (TypedFile in = PARQUET.open(FileChannel.open(file), ZoneOffset.UTC)) {
      assertEquals(
          List.of(0L, 2048L, 4096L), in.splits().stream().map(TypedFile.Split::firstRow).toList());
      List<Row> rest = TypedSamples.rest(in.read(in.splits().get(2), Projection.ALL));
      assertEquals("{'i':4096}", show(rest.get(0)));
      assertEquals(904, rest.size());
    }
  }

  @Test
  public void columnsThatAreNotInUseAreNotRead() throws Exception {
    Path file = written("SELECT 1 n, 'x' unused, {'Country': 'DE', 'name': 'y'} shop", "");
    byte[] bytes = Files.readAllBytes(file);
    for (String offset :
        DUCK.query(
            "SELECT data_page_offset FROM parquet_metadata('"
                + file
                + "') WHERE path_in_schema IN ('unused', 'shop, name')")) {
      Arrays.fill(bytes, Integer.parseInt(offset), Integer.parseInt(offset) + 8, (byte) -1);
    }
    Files.write(file, bytes);
    assertEquals(
        List.of("{'n':1,'shop':{'Country':'DE'}}"),
        shown(file, Projection.of("N", "shop.country")));
    assertEquals(List.of("{}"), shown(file, Projection.of()));
    assertThrows(DamagedParquetException.class, () -> shown(file, Projection.of("shop")));
    assertThrows(DamagedParquetException.class, () -> shown(file, Projection.of("unused")));
  }

  @Test
  public void aBadValueCostsOnlyItsRow() throws Exception {
    Path file = written("SELECT * FROM (VALUES (['inf'::DOUBLE, 1], 1), ([2], 2)) t(d, n)", "");
    try (TypedFile in = PARQUET.open(FileChannel.open(file), ZoneOffset.UTC)) {
      TypedFile.Rows rows = in.read(TypedFile.Split.FIRST, Projection.ALL);
      assertThat(
          assertThrows(BadValueException.class, () -> rows.next(new RowBuilder())).getMessage(),
          containsString("not a finite number"));
      assertEquals(List.of(row("{'d':[2],'n':2}")), TypedSamples.rest(rows));
    }
  }

  @Test
  public void duckDbReadsBackTheSameValuesWithSensibleTypes() throws Exception {
    Layout times = Layout.of("micros", "nanos");
    Path file = folder.path("out.parquet");
    List<Row> rows =
        List.of(
            row(
                "{'n':1,'sum':-1.5,'big':-9223372036854775809,'zip':'01234','ok':true,'tags':['a',null],'shop':{'id':7},'mixed':1,'none':null,'long':0.1234567890123456789012345678901234567890123}"),
            row("{'n':2,'sum':10.125,'big':5,'tags':[],'mixed':'1','late':1e-60}"),
            Row.of(
                times,
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                Instant.parse("2024-03-19T10:00:00.000000001Z")));
    TypedSamples.write(
        PARQUET, file, SchemaInference.ofWholeOutput(Map.of("rate", ValueType.DOUBLE)), rows);
    assertEquals(
        List.of(
            "rate DOUBLE",
            "n BIGINT",
            "sum DECIMAL(18,3)",
            "big DECIMAL(38,0)",
            "zip VARCHAR",
            "ok BOOLEAN",
            "tags VARCHAR[]",
            "shop STRUCT(id BIGINT)",
            "mixed JSON",
            "none VARCHAR",
            "long VARCHAR",
            "late DOUBLE",
            "micros TIMESTAMP WITH TIME ZONE",
            "nanos TIMESTAMP WITH TIME ZONE"),
        DUCK.query("SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM '" + file + "')"));
    assertEquals(
        List.of(
            "1|-1.500|-9223372036854775809|01234|true|[a, NULL]|{'id': 7}|1|0.1234567890123456789012345678901234567890123",
            "2|10.125|5|[]|\"1\"|1e-60",
            "1969-12-31 23:59:59.999999+00"),
        DUCK.query(
            "SELECT concat_ws('|', n, sum, big, zip, ok, tags::TEXT, shop, mixed, long, late, micros) FROM '"
                + file
                + "'"));
    // A reader skips a row group by its least and greatest values.
    assertEquals(
        List.of("1"),
        DUCK.query("SELECT n FROM '" + file + "' WHERE big < 0 AND sum < 0 AND zip = '01234'"));
  }

  @Test
  public void aLiveJobsFilesKeepOneTypeAsTheirNumbersChange() throws Exception {
    for (String amount : List.of("1", "0.125", "9223372036854775807")) {
      TypedSamples.write(
          PARQUET,
          folder.path(amount + ".parquet"),
          SchemaInference.ofEndlessOutput(Map.of()),
          List.of(row("{'amount':" + amount + "}")));
    }
    assertEquals(
        List.of("9223372036854775808.125000000000000000"),
        DUCK.query("SELECT sum(amount)::TEXT FROM '" + folder.getRoot() + "/*.parquet'"));
  }

  @Test
  public void theJobsNamesForFieldsAddNoColumns() throws Exception {
    Path file = folder.path("out.parquet");
    Map<String, ValueType> known =
        new TreeMap<>(Map.of("RATE", ValueType.DOUBLE, "shop.city", ValueType.TEXT));
    TypedSamples.write(
        PARQUET,
        file,
        SchemaInference.ofWholeOutput(known),
        List.of(row("{'n':1}"), row("{'rate':2,'shop':{'city':'Oslo'}}")));
    assertEquals(
        List.of("rate DOUBLE", "shop STRUCT(city VARCHAR)", "n BIGINT"),
        DUCK.query("SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM '" + file + "')"));
  }

  @Test
  public void anOutputWithNoRowsKeepsItsColumns() throws Exception {
    Path file = folder.path("out.parquet");
    TypedSamples.write(
        PARQUET, file, SchemaInference.ofWholeOutput(Map.of("n", ValueType.INTEGER)), List.of());
    assertEquals(List.of("0"), DUCK.query("SELECT count(n) FROM '" + file + "'"));
    assertEquals(List.of(), shown(file, Projection.ALL));
  }

  @Test
  public void nothingIsRoundedOrLost() throws Exception {
    Path file = folder.path("out.parquet");
    for (int seed = 0; seed < 100; seed++) {
      List<Row> rows = TypedSamples.random(new Random(seed), 1 + seed);
      SchemaInference inference =
          seed % 2 == 0
              ? SchemaInference.ofWholeOutput(Map.of())
              : SchemaInference.ofEndlessOutput(Map.of("a", ValueType.DOUBLE));
      rows.forEach(inference::observe);
      try (var writer =
          new ParquetWriter(
              Files.newOutputStream(file), inference.schema(), ZoneOffset.UTC, 2_000)) {
        for (Row row : rows) {
          writer.write(row);
        }
      }
      assertEquals(
          "seed " + seed, exactly(rows), exactly(TypedSamples.read(PARQUET, file, Projection.ALL)));
      assertEquals(
          "seed " + seed, rows.size(), DUCK.query("SELECT t::TEXT FROM '" + file + "' t").size());
    }
  }
}
