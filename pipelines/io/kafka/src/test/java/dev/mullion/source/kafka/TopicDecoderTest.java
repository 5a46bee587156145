package dev.mullion.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.Formats;
import dev.mullion.format.RecordDecoder;
import dev.mullion.job.Parameters;
import dev.mullion.job.Settings;
import dev.mullion.job.YamlFile;
import dev.mullion.row.Row;
import dev.mullion.source.Demand;
import dev.mullion.source.message.Decoding;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.Test;

public class TopicDecoderTest {
  private static final String TIMED = "time: {field: ts, format: epoch_s}";

  private final BatchBuilder out = new BatchBuilder();

  @Test
  public void kafkasOwnFieldsAreAddedOnlyIfTheJobNamesThem() throws Exception {
    assertEquals("{\"ts\":1}", read(TIMED, "ann", "{\"ts\": 1}").toString());
    assertEquals(
        "{\"ts\":1,\"_key\":\"ann\",\"_headers\":{\"Trace.id\":\"2\"},\"_topic\":\"t\",\"_partition\":3,\"_offset\":40}",
        read(
                TIMED,
                "ann",
                "{\"ts\": 1}",
                "_key",
                "_headers.trace.id",
                "_topic",
                "_partition",
                "_offset")
            .toString());
    assertEquals("2", out.row().get("_headers.trace.id"));
  }

  @Test
  public void theyCanBeDeclaredAndCanGiveTheTime() throws Exception {
    Row row = read("time: _timestamp, fields: {_key: integer}", "007", "{}");
    assertEquals(BigDecimal.valueOf(7), row.get("_key"));
    assertEquals(Instant.ofEpochMilli(5_000), row.get("_timestamp"));
    assertEquals(5_000, out.eventTime());
  }

  @Test
  public void aValuesOwnFieldWinsAndABinaryKeyIsSpelledOut() throws Exception {
    assertEquals("own", read(TIMED, "ann", "{\"ts\": 1, \"_key\": \"own\"}", "_key").get("_key"));
    assertEquals("0x00000007", read(TIMED, "\0\0\0\7", "{\"ts\": 1}", "_key").get("_key"));
    assertNull(read(TIMED, null, "{\"ts\": 1}", "_key").get("_key"));
  }

  private Row read(String settings, String key, String value, String... named) throws Exception {
    Settings source =
        YamlFile.parse("{" + settings + "}", Path.of("job.yaml"), Parameters.none()).settings();
    Decoding decoding =
        Decoding.read(source, Formats.forMessages(source), ZoneOffset.UTC)
            .meeting(Demand.ofWholeRows(List.of(named)));
    RecordHeaders headers = new RecordHeaders();
    headers.add("Trace.id", bytes("1")).add("token", bytes("secret")).add("Trace.id", bytes("2"));
    var record =
        new ConsumerRecord<>(
            "t",
            3,
            40,
            5_000,
            TimestampType.CREATE_TIME,
            0,
            0,
            bytes(key),
            bytes(value),
            headers,
            Optional.empty());
    assertEquals(RecordDecoder.Pending.RECORD, new TopicDecoder(decoding).read(record, 0, out));
    return out.row();
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }
}
