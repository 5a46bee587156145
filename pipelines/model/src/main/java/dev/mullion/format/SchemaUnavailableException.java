package dev.mullion.format;

import java.io.IOException;

/**
 * A schema registry is away, which says nothing against the record. The message holds no secret.
 * The caller may ask again at once, since the registry's client spaces its own requests.
 */
public final class SchemaUnavailableException extends IOException {
  private static final long serialVersionUID = 1;

  public SchemaUnavailableException(String problem) {
    super(problem);
  }
}
