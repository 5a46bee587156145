package dev.mullion.cli;

/** A command, or a part of one, that may read secrets from the environment. */
interface HidesSecrets {
  /** The text with those secrets hidden. */
  String redact(String text);
}
