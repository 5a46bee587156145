package dev.mullion.avro;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mullion.format.MessageFormat;
import dev.mullion.format.MessageReading;
import dev.mullion.format.MessageWriting;
import dev.mullion.format.RowSchema;
import dev.mullion.format.TypedFile;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.job.Settings;
import dev.mullion.registry.Registry;
import dev.mullion.registry.SettingFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** {@code format: avro}: container files, and messages with a registry or a schema file. */
public final class AvroFormat implements MessageFormat, TypedFileFormat {
  private static final long serialVersionUID = 1;

  @Override
  public String name() {
    return "avro";
  }

  @Override
  public List<String> keys() {
    return List.of(Registry.KEY, "schema");
  }

  @Override
  public MessageReading reading(Settings source, ZoneId zone) {
    return SettingFiles.usesRegistry(source, "payment.avsc")
        ? new RegisteredAvro(Registry.read(source.require(Registry.KEY)), zone)
        : BareAvro.read(source.require("schema"), zone);
  }

  @Override
  public Optional<MessageWriting> writing(Settings sink, ZoneId zone) {
    sink.refuse("schema", "is for sources; a sink registers its own schema, with registry: URL");
    return Optional.of(
        new RegisteredAvro(
            Registry.read(sink.require(Registry.KEY, "https://registry:8081")), zone));
  }

  @Override
  public boolean recognizes(byte[] head) {
    return head.length >= 4 && new String(head, 0, 4, US_ASCII).equals(AvroFile.MAGIC);
  }

  @Override
  public TypedFile open(SeekableByteChannel channel, ZoneId zone) throws IOException {
    return new AvroFile(channel, zone);
  }

  @Override
  public Writer create(OutputStream out, RowSchema schema, ZoneId zone) throws IOException {
    return new AvroFileWriter(out, schema, zone);
  }
}
