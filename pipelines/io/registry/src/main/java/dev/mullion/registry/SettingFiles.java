package dev.mullion.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.RecordText;
import dev.mullion.job.Causes;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Reads the small files that a format's settings name. */
public final class SettingFiles {
  private SettingFiles() {}

  public static byte[] read(Setting file) {
    try (InputStream in = file.storagePath().open()) {
      byte[] bytes = in.readNBytes(RecordText.MAX_BYTES + 1);
      if (bytes.length > RecordText.MAX_BYTES) {
        throw file.invalid("is longer than the limit of 16 MiB");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw file.invalid("does not exist");
    } catch (IOException e) {
      throw file.invalid("cannot be read: " + Causes.explain(e));
    }
  }

  /** The text of a schema, without the byte order mark that some editors save. */
  public static String text(byte[] bytes) {
    return new String(bytes, UTF_8).replaceFirst("^\ufeff", "");
  }

  /** Whether a source takes its schemas from a registry. If not, it names a file. */
  public static boolean usesRegistry(Settings source, String exampleFile) {
    if (source.has(Registry.KEY)) {
      for (String key : List.of("schema", "message")) {
        source.refuse(
            key, "does nothing beside registry, where each record names its own; keep one");
      }
      return true;
    }
    if (!source.has("schema")) {
      Setting format = source.require("format");
      throw format.error(
          "format: %s needs the records' schema; beside it, add registry: https://registry:8081 or schema: %s"
              .formatted(format, exampleFile));
    }
    return false;
  }
}
