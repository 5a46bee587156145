package dev.mullion.source.kafka;

import dev.mullion.format.RecordDecoder;
import dev.mullion.format.RecordText;
import dev.mullion.row.Rejected;
import dev.mullion.source.live.Decoding;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import org.jspecify.annotations.Nullable;

/** Makes a row and its time of a Kafka record, or a rejection. For one thread. */
final class RecordReader {
  private final RecordDecoder decoder;
  private final TimeSetting.Clock clock;

  RecordReader(Decoding decoding) {
    this.decoder = decoding.decoder();
    this.clock = decoding.time().clock();
  }

  RecordDecoder.Outcome read(byte @Nullable [] value, long timestamp, long now) {
    if (value == null) {
      return new RecordDecoder.Refused(
          Rejected.Reason.UNREADABLE, "the record is a tombstone, which has no value", "");
    }
    RecordDecoder.Outcome outcome = decoder.decode(value, 0, value.length);
    if (clock == TimeSetting.Clock.FIELD || !(outcome instanceof RecordDecoder.Accepted accepted)) {
      return outcome;
    }
    if (clock == TimeSetting.Clock.ARRIVAL) {
      return new RecordDecoder.Accepted(accepted.row(), now);
    }
    return timestamp >= 0 && timestamp <= Event.MAX_TIME
        ? new RecordDecoder.Accepted(accepted.row(), timestamp)
        : new RecordDecoder.Refused(
            Rejected.Reason.BAD_TIME,
            "the record's timestamp is " + timestamp + ", which is no time in epoch milliseconds",
            RecordText.raw(value, 0, value.length));
  }
}
