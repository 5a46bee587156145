package dev.mullion.job;

import java.io.Serializable;

/** A setting that may hold a value from the environment. It prints as the job file spells it. */
public final class Secret implements Serializable {
  private static final long serialVersionUID = 1;

  private final String value;
  private final String shown;

  public Secret(String value, String shown) {
    this.value = value;
    this.shown = shown;
  }

  /** The real text, for the client that needs it and for nothing that prints. */
  public String reveal() {
    return value;
  }

  /** The text with {@code ${env:NAME}} in place of each value from the environment. */
  @Override
  public String toString() {
    return shown;
  }
}
