package dev.mullion.format;

import dev.mullion.job.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds the {@link Format}s on the class path. */
public final class Formats {
  private Formats() {}

  /**
   * The one that {@code format} names in a source or a sink, or else JSON, or text beside {@code
   * parse}.
   */
  public static MessageFormat forMessages(Settings entry) {
    List<MessageFormat> formats = all(MessageFormat.class);
    String[] names =
        Stream.concat(formats.stream().map(Format::name), Stream.of("jsonl"))
            .toArray(String[]::new);
    String name =
        entry
            .find("format")
            .map(format -> format.oneOf(names))
            .orElse(entry.has("parse") ? "text" : "json");
    return named(formats, name.equals("jsonl") ? "json" : name).orElseThrow();
  }

  /** The one of this name, which is also its files' extension. */
  public static Optional<TypedFileFormat> forFiles(String name) {
    return named(typedFiles(), name);
  }

  public static List<TypedFileFormat> typedFiles() {
    return all(TypedFileFormat.class);
  }

  private static <F extends Format> Optional<F> named(List<F> formats, String name) {
    return formats.stream().filter(format -> format.name().equals(name)).findFirst();
  }

  private static <F extends Format> List<F> all(Class<F> kind) {
    return ServiceLoader.load(Format.class, Format.class.getClassLoader()).stream()
        .filter(provider -> kind.isAssignableFrom(provider.type()))
        .map(provider -> kind.cast(provider.get()))
        .sorted(Comparator.comparing(Format::name))
        .toList();
  }
}
