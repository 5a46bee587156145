package dev.mullion.source.kafka;

import dev.mullion.format.RecordDecoder;
import dev.mullion.format.RecordText;
import dev.mullion.row.Rejected;
import dev.mullion.source.message.Decoding;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Makes a row and its time of a Kafka record, or a rejection. For one thread. */
final class TopicDecoder {
  private final RecordDecoder decoder;
  private final TimeSetting.Clock clock;

  TopicDecoder(Decoding decoding) {
    this.decoder = decoding.decoder();
    this.clock = decoding.time().clock();
  }

  RecordDecoder.Outcome read(ConsumerRecord<ByteBuffer, ByteBuffer> record, long now) {
    ByteBuffer value = record.value();
    if (value == null) {
      return new RecordDecoder.Refused(
          Rejected.Reason.UNREADABLE, "the record is a tombstone, which has no value", "");
    }
    int start = value.arrayOffset() + value.position();
    RecordDecoder.Outcome outcome = decoder.decode(value.array(), start, value.remaining());
    if (clock == TimeSetting.Clock.FIELD || !(outcome instanceof RecordDecoder.Accepted accepted)) {
      return outcome;
    }
    if (clock == TimeSetting.Clock.ARRIVAL) {
      return new RecordDecoder.Accepted(accepted.row(), now);
    }
    long timestamp = record.timestamp();
    return timestamp >= 0 && timestamp <= Event.MAX_TIME
        ? new RecordDecoder.Accepted(accepted.row(), timestamp)
        : new RecordDecoder.Refused(
            Rejected.Reason.BAD_TIME,
            "the record's timestamp is " + timestamp + ", which is no time in epoch milliseconds",
            RecordText.raw(value.array(), start, value.remaining()));
  }
}
