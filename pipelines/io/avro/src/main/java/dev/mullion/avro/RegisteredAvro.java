package dev.mullion.avro;

import dev.mullion.format.BinaryDecoder;
import dev.mullion.format.MessageDecoder;
import dev.mullion.format.MessageReading;
import dev.mullion.format.MessageWriting;
import dev.mullion.format.Projection;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.format.UnreadableException;
import dev.mullion.registry.Framing;
import dev.mullion.registry.Registry;
import dev.mullion.registry.RegistryClient;
import dev.mullion.registry.SchemasById;
import dev.mullion.row.ValueSink;
import dev.mullion.row.ValueType;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Map;

/** Messages in Confluent's framing, each of which names its schema in a registry. */
record RegisteredAvro(Registry registry, ZoneId zone) implements MessageReading, MessageWriting {
  static final String TYPE = "AVRO";

  @Override
  public void check() {
    RegistryClient.check(registry);
  }

  @Override
  public MessageDecoder decoder(Projection fields) {
    var readers =
        new SchemasById<>(
            registry, TYPE, schema -> new AvroRowReader(AvroSchemas.parse(schema), fields, zone));
    return new BinaryDecoder() {
      @Override
      protected void decode(byte[] message, ValueSink out)
          throws UnreadableException, SchemaUnavailableException {
        AvroRowReader reader = readers.of(message);
        try {
          reader.readWhole(message, Framing.BYTES, out);
        } catch (IOException e) {
          throw new UnreadableException(String.valueOf(e.getMessage()));
        }
      }
    };
  }

  @Override
  public boolean hasTypes() {
    return true;
  }

  @Override
  public Encoder encoder(String topic, Map<String, ValueType> known) {
    return new RegisteringEncoder(new RegistryClient(registry), topic + "-value", known, zone);
  }
}
