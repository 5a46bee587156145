package dev.mullion.avro;

import dev.mullion.format.BinaryDecoder;
import dev.mullion.format.MessageDecoder;
import dev.mullion.format.MessageReading;
import dev.mullion.format.Projection;
import dev.mullion.format.RowSchema;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.Setting;
import dev.mullion.registry.Framing;
import dev.mullion.registry.SettingFiles;
import dev.mullion.row.ValueSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.Optional;

/** Messages that hold nothing but one value of the schema {@code text}. */
record BareAvro(String text, RowSchema fields, ZoneId zone) implements MessageReading {
  static BareAvro read(Setting file, ZoneId zone) {
    String text = SettingFiles.text(SettingFiles.read(file));
    try {
      return new BareAvro(text, new AvroTypes(zone).ofRows(AvroSchemas.parse(text)), zone);
    } catch (IOException e) {
      throw file.invalid("cannot be used: " + e.getMessage());
    }
  }

  @Override
  public Optional<RowSchema> schema() {
    return Optional.of(fields);
  }

  @Override
  public MessageDecoder decoder(Projection kept) {
    AvroRowReader reader;
    try {
      reader = new AvroRowReader(AvroSchemas.parse(text), kept, zone);
    } catch (IOException e) {
      throw new UncheckedIOException("the schema was accepted at launch", e);
    }
    return new BinaryDecoder() {
      @Override
      protected void decode(byte[] message, ValueSink out) throws UnreadableException {
        try {
          reader.readWhole(message, 0, out);
        } catch (IOException e) {
          throw Framing.misfit(message, e);
        }
      }
    };
  }
}
