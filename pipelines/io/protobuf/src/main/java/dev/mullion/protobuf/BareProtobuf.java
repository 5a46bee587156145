package dev.mullion.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.mullion.format.BinaryDecoder;
import dev.mullion.format.MessageDecoder;
import dev.mullion.format.MessageReading;
import dev.mullion.format.Projection;
import dev.mullion.format.RowSchema;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import dev.mullion.registry.Framing;
import dev.mullion.registry.SettingFiles;
import dev.mullion.row.ValueSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Messages that hold nothing but one message of the type {@code name}.
 *
 * @param file a descriptor set, or the text of a {@code .proto} file
 */
record BareProtobuf(ByteString file, boolean isText, String name, RowSchema fields)
    implements MessageReading {
  static BareProtobuf read(Settings source) {
    Setting schema = source.require("schema");
    ByteString file = ByteString.copyFrom(SettingFiles.read(schema));
    boolean isText = schema.text().toLowerCase(Locale.ROOT).endsWith(".proto");
    try {
      Descriptor type = chosen(source, messagesOf(file, isText));
      return new BareProtobuf(
          file, isText, type.getFullName(), new RowSchema(ProtoTypes.ofFields(type)));
    } catch (IOException e) {
      throw schema.invalid("cannot be used: " + e.getMessage());
    }
  }

  private static Descriptor chosen(Settings source, Map<String, Descriptor> messages)
      throws IOException {
    List<String> own =
        messages.keySet().stream().filter(name -> !name.startsWith("google.")).toList();
    if (own.isEmpty()) {
      throw new IOException("it describes no message");
    }
    String name = own.get(0);
    if (own.size() > 1 || source.has("message")) {
      Setting message = source.require("message", name);
      List<String> matches =
          own.stream().filter(full -> full.endsWith("." + message.text())).toList();
      name =
          messages.containsKey(message.text()) || matches.size() != 1
              ? message.text()
              : matches.get(0);
      if (!messages.containsKey(name)) {
        throw message.invalid("is not one message of the schema; " + Spelling.suggest(name, own));
      }
    }
    return Objects.requireNonNull(messages.get(name));
  }

  private static Map<String, Descriptor> messagesOf(ByteString file, boolean isText)
      throws IOException {
    Collection<FileDescriptor> files =
        isText
            ? List.of(ProtoFiles.ofText(SettingFiles.text(file.toByteArray()), Map.of()))
            : ProtoFiles.ofDescriptorSet(file);
    Map<String, Descriptor> messages = new LinkedHashMap<>();
    files.forEach(one -> addAll(one.getMessageTypes(), messages));
    return messages;
  }

  private static void addAll(List<Descriptor> types, Map<String, Descriptor> messages) {
    for (Descriptor type : types) {
      if (!type.getOptions().getMapEntry()) {
        messages.put(type.getFullName(), type);
        addAll(type.getNestedTypes(), messages);
      }
    }
  }

  @Override
  public Optional<RowSchema> schema() {
    return Optional.of(fields);
  }

  @Override
  public MessageDecoder decoder(Projection kept) {
    ProtoRowReader reader;
    try {
      reader = new ProtoRowReader(Objects.requireNonNull(messagesOf(file, isText).get(name)), kept);
    } catch (IOException e) {
      throw new UncheckedIOException("the schema was accepted at launch", e);
    }
    return new BinaryDecoder() {
      @Override
      protected void decode(byte[] message, ValueSink out) throws UnreadableException {
        try {
          reader.read(message, 0, out);
        } catch (IOException e) {
          throw Framing.misfit(message, e);
        }
      }
    };
  }
}
