package dev.mullion.sink.kafka;

import dev.mullion.format.LineBuffer;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.row.BadValueException;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.sink.deliver.Staging;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.beam.sdk.util.VarInt;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.ByteUtils;

/**
 * Encodes results as blocks of keys and values, which checkpoints hold. A record that the broker
 * refused would fail its whole transaction, so one that may be too large is refused here.
 */
final class RecordStager implements Destination.Connection {
  /** The most that a batch of one record takes besides its key and value. */
  private static final int BATCH_OVERHEAD_BYTES = 96;

  /** A transaction takes whole blocks, so they are small enough for a slow broker. */
  private static final int FULL_BLOCK_BYTES = 128 << 10;

  record Opener(KafkaTopic topic, RecordEncoding encoding) implements Staging {
    @Override
    public Destination.Connection open(Consumer<byte[]> blocks) throws DeliveryException {
      return new RecordStager(
          encoding.new Encoder(topic.name()), ProducerSettings.of(topic), blocks);
    }
  }

  private final RecordEncoding.Encoder encoder;
  private final ProducerSettings settings;
  private final int largestRecord;
  private final Consumer<byte[]> blocks;
  private final LineBuffer block = new LineBuffer();

  RecordStager(RecordEncoding.Encoder encoder, ProducerSettings settings, Consumer<byte[]> blocks) {
    this.encoder = encoder;
    this.settings = settings;
    this.largestRecord = settings.largestBatch() - BATCH_OVERHEAD_BYTES;
    this.blocks = blocks;
  }

  /** Gives each key and value of a block. */
  static void read(byte[] block, BiConsumer<byte[], byte[]> action) {
    ByteBuffer in = ByteBuffer.wrap(block);
    while (in.hasRemaining()) {
      action.accept(field(in), field(in));
    }
  }

  @Override
  public void send(List<Event<Result>> batch)
      throws DeliveryException, RefusedRowsException, IOException {
    Map<Integer, Refusal> refused = new HashMap<>();
    List<byte[]> full = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      try {
        ProducerRecord<byte[], byte[]> record = encoder.encode(batch.get(i));
        int bytes = record.key().length + record.value().length;
        if (bytes > largestRecord) {
          refused.put(i, Refusal.ofSize(settings.limits(), bytes));
        } else {
          add(record.key());
          add(record.value());
        }
      } catch (BadValueException e) {
        refused.put(i, Refusal.ofContent(String.valueOf(e.getMessage())));
      } catch (SchemaUnavailableException e) {
        throw DeliveryException.passing(String.valueOf(e.getMessage()));
      }
      if (block.size() >= FULL_BLOCK_BYTES || (i == batch.size() - 1 && block.size() > 0)) {
        full.add(block.toByteArray());
        block.clear();
      }
    }
    full.forEach(blocks);
    if (!refused.isEmpty()) {
      throw new RefusedRowsException(refused);
    }
  }

  /** The row would be staged twice. */
  @Override
  public void rehearse(List<Event<Result>> batch) {}

  private void add(byte[] field) throws IOException {
    VarInt.encode(field.length, block);
    block.write(field);
  }

  private static byte[] field(ByteBuffer in) {
    byte[] field = new byte[ByteUtils.readUnsignedVarint(in)];
    in.get(field);
    return field;
  }
}
