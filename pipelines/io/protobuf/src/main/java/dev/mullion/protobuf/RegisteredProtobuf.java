package dev.mullion.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.mullion.format.BinaryDecoder;
import dev.mullion.format.MessageDecoder;
import dev.mullion.format.MessageReading;
import dev.mullion.format.Projection;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.format.UnreadableException;
import dev.mullion.registry.Framing;
import dev.mullion.registry.Registry;
import dev.mullion.registry.RegistryClient;
import dev.mullion.registry.SchemasById;
import dev.mullion.row.ValueSink;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Messages in Confluent's framing, which names a file in a registry and a message in that file. */
record RegisteredProtobuf(Registry registry) implements MessageReading {
  @Override
  public void check() {
    RegistryClient.check(registry);
  }

  @Override
  public MessageDecoder decoder(Projection fields) {
    var files =
        new SchemasById<>(
            registry,
            "PROTOBUF",
            schema ->
                new Readers(
                    ProtoFiles.ofText(schema.text(), schema.references()), new HashMap<>()));
    return new BinaryDecoder() {
      @Override
      protected void decode(byte[] message, ValueSink out)
          throws UnreadableException, SchemaUnavailableException {
        Readers readers = files.of(message);
        try {
          CodedInputStream in =
              CodedInputStream.newInstance(message, Framing.BYTES, message.length - Framing.BYTES);
          Descriptor type = indexed(readers.file, in);
          readers
              .byType
              .computeIfAbsent(type, absent -> new ProtoRowReader(type, fields))
              .read(message, Framing.BYTES + in.getTotalBytesRead(), out);
        } catch (IOException e) {
          throw new UnreadableException(String.valueOf(e.getMessage()));
        }
      }
    };
  }

  private record Readers(FileDescriptor file, Map<Descriptor, ProtoRowReader> byType) {}

  /** Follows a count of indexes down through the nested messages. None at all means the first. */
  private static Descriptor indexed(FileDescriptor file, CodedInputStream in) throws IOException {
    int count = in.isAtEnd() ? -1 : in.readSInt32();
    List<Descriptor> choices = file.getMessageTypes();
    int left = count;
    while (true) {
      int index = count > 0 ? in.readSInt32() : count;
      if (index < 0 || index >= choices.size()) {
        throw new IOException("the record names a message that its Protobuf schema does not have");
      }
      if (--left <= 0) {
        return choices.get(index);
      }
      choices = choices.get(index).getNestedTypes();
    }
  }
}
