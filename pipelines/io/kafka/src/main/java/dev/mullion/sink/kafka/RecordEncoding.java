package dev.mullion.sink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.MessageWriting;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.TypedRows;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** How a sink's results become the keys and values of records. */
record RecordEncoding(Feed feed, @Nullable RecordKey key, MessageWriting values)
    implements Serializable {
  /** Belongs to one thread. */
  final class Encoder {
    private final IdentifiedRows rows = new IdentifiedRows(feed);
    private final TypedRows typed = TypedRows.of(feed);
    private final String topic;
    private final MessageWriting.Encoder encoder;

    Encoder(String topic) {
      Map<String, ValueType> known = TypedRows.columnsOf(feed);
      if (feed.panes() != Feed.Panes.SINGLE) {
        known.put(IdentifiedRows.REVISION, ValueType.INTEGER);
      }
      this.topic = topic;
      this.encoder = values.encoder(topic, known);
    }

    /**
     * The record has no timestamp: with its event time, a result of old data could fall to
     * retention at once.
     *
     * @throws BadValueException if the result can never be written
     */
    ProducerRecord<byte[], byte[]> encode(Event<Result> result) throws SchemaUnavailableException {
      Row row = rows.of(result);
      String text = key == null ? String.valueOf(row.get(IdentifiedRows.ID)) : key.of(row);
      return new ProducerRecord<>(
          topic, text.getBytes(UTF_8), encoder.encode(values.hasTypes() ? typed.apply(row) : row));
    }
  }
}
