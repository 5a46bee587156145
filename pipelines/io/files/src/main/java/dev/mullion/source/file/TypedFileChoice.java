package dev.mullion.source.file;

import dev.mullion.format.DeclaredFields;
import dev.mullion.format.Formats;
import dev.mullion.format.TypedFileFormat;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.job.Secret;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.ValueType;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a source's or a table's files are of a {@link TypedFileFormat}.
 *
 * @param stated the {@code format} setting, if there is one
 * @param textOnly where the job gives a setting that only text files have, and which; or null
 * @param pattern the {@code file} setting
 * @param zone that of times that are stored without one
 */
record TypedFileChoice(
    @Nullable String stated, @Nullable String textOnly, Secret pattern, ZoneId zone)
    implements Serializable {
  static TypedFileChoice read(Settings settings, ZoneId zone) {
    return new TypedFileChoice(
        settings.find("format").map(Setting::text).orElse(null),
        FileDialect.KEYS.stream()
            .filter(key -> !key.equals("format") && settings.has(key))
            .map(key -> settings.require(key).location() + ": " + key)
            .findFirst()
            .orElse(null),
        settings.require("file").secret(),
        zone);
  }

  /** What {@code format} may say of a file, text or typed. */
  static String[] formatNames() {
    return Stream.concat(
            Stream.of(TextFileFormat.values()).map(text -> text.name().toLowerCase(Locale.ROOT)),
            Formats.typedFiles().stream().map(TypedFileFormat::name))
        .toArray(String[]::new);
  }

  /**
   * The types that steps may rely on. If the files cannot be read they are only the declared ones,
   * so that a job can be explained and tested without its input; {@code check} reports the fault.
   */
  Map<String, ValueType> types(Supplier<Optional<TypedFiles>> files, DeclaredFields declared) {
    boolean isText =
        stated != null
            ? Formats.forFiles(stated).isEmpty()
            : TextFileFormat.ofName(pattern.reveal()).isPresent();
    try {
      return isText
          ? declared.types()
          : files.get().map(typed -> typed.types(declared)).orElseGet(declared::types);
    } catch (JobException | RunException e) {
      return declared.types();
    }
  }

  /** The files with their schemas, or empty if they are text. */
  Optional<TypedFiles> among(List<InputFile> files) {
    Optional<TypedFileFormat> format =
        stated != null ? Formats.forFiles(stated) : byExtension(files);
    if (format.isPresent() && textOnly != null) {
      throw new JobException(
          textOnly + " is for text files, but these are " + format.get().name() + "; remove it");
    }
    return format.map(chosen -> new TypedFiles(chosen, files, zone));
  }

  private static Optional<TypedFileFormat> byExtension(List<InputFile> files) {
    Map<String, InputFile> byExtension = new LinkedHashMap<>();
    files.forEach(
        file ->
            byExtension.putIfAbsent(
                FilenameUtils.getExtension(file.path()).toLowerCase(Locale.ROOT), file));
    for (TypedFileFormat format : Formats.typedFiles()) {
      InputFile typed = byExtension.remove(format.name());
      if (typed != null && !byExtension.isEmpty()) {
        throw new JobException(
            "%s is %s, but %s is not named so; one pattern must match one format, so end it with *.%s"
                .formatted(
                    typed.name(),
                    format.name(),
                    byExtension.values().iterator().next().name(),
                    format.name()));
      } else if (typed != null) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }
}
