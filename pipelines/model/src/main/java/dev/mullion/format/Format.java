package dev.mullion.format;

import java.io.Serializable;

/**
 * A way to hold rows in bytes: a {@link MessageFormat}, a {@link TypedFileFormat}, or both.
 *
 * <p>An implementation is a public class with no state and one line in {@code
 * META-INF/services/dev.mullion.format.Format}. Every job loads it to learn its name, so it must
 * leave its libraries to the classes that it hands out.
 */
public interface Format extends Serializable {
  /** What the {@code format} setting calls it. */
  String name();
}
