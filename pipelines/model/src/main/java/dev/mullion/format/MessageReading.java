package dev.mullion.format;

import java.io.Serializable;
import java.util.Optional;

/** A {@link MessageFormat} with one source's settings. It travels to the workers. */
public interface MessageReading extends Serializable {
  /** The fields of every row, if the settings fix them, as a schema file does. */
  default Optional<RowSchema> schema() {
    return Optional.empty();
  }

  /** Refuses, where the job is launched, what waiting would not cure: a wrong password. */
  default void check() {}

  /** A decoder for one thread. */
  MessageDecoder decoder(Projection fields);
}
