package dev.mullion.source.kafka;

import dev.mullion.column.BatchBuilder;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.format.RecordDecoder.Pending;
import dev.mullion.format.RecordDecoder.Refused;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.row.Rejected;
import dev.mullion.source.message.Decoding;
import dev.mullion.source.message.EventDecoder;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Makes an event of a Kafka record, or a rejection. For one thread. */
final class TopicDecoder {
  private final EventDecoder decoder;
  private final RecordFields fields;
  private final TimeSetting.Clock clock;
  private final BatchBuilder scratch = new BatchBuilder();

  TopicDecoder(Decoding decoding) {
    this.decoder = decoding.decoder();
    this.fields = new RecordFields(decoding.demand().kept());
    this.clock = decoding.time().clock();
  }

  /** Leaves a usable record {@link Pending} in {@code out}, with its time. */
  Outcome read(ConsumerRecord<byte[], byte[]> record, long now, BatchBuilder out)
      throws SchemaUnavailableException {
    byte[] value = record.value();
    if (value == null) {
      return new Refused(
          Rejected.Reason.UNREADABLE, "the record is a tombstone, which has no value", "");
    }
    Outcome outcome =
        decoder.decode(
            value, fields.names().isEmpty() ? null : row -> fields.addTo(row, record), out);
    if (clock == TimeSetting.Clock.FIELD || outcome != Pending.RECORD) {
      return outcome;
    }
    long time = clock == TimeSetting.Clock.ARRIVAL ? now : record.timestamp();
    if (time < 0 || time > Event.MAX_TIME) {
      return new Refused(
          Rejected.Reason.BAD_TIME,
          "the record's timestamp is " + time + ", which is no time in epoch milliseconds",
          decoder.raw(value));
    }
    out.setTime(time, 0);
    return outcome;
  }

  /** Empty for a record that would be rejected. */
  OptionalLong timeOf(ConsumerRecord<byte[], byte[]> record, long now)
      throws SchemaUnavailableException {
    return read(record, now, scratch) == Pending.RECORD
        ? OptionalLong.of(scratch.eventTime())
        : OptionalLong.empty();
  }
}
