package dev.mullion.protobuf;

import dev.mullion.format.MessageFormat;
import dev.mullion.format.MessageReading;
import dev.mullion.job.Settings;
import dev.mullion.registry.Registry;
import dev.mullion.registry.SettingFiles;
import java.time.ZoneId;
import java.util.List;

/**
 * {@code format: protobuf}: messages with a registry, or with a schema file and a message's name.
 */
public final class ProtobufFormat implements MessageFormat {
  private static final long serialVersionUID = 1;

  @Override
  public String name() {
    return "protobuf";
  }

  @Override
  public List<String> keys() {
    return List.of(Registry.KEY, "schema", "message");
  }

  @Override
  public MessageReading reading(Settings source, ZoneId zone) {
    return SettingFiles.usesRegistry(source, "payment.desc")
        ? new RegisteredProtobuf(Registry.read(source.require(Registry.KEY)))
        : BareProtobuf.read(source);
  }
}
