package dev.mullion.report;

import dev.mullion.job.Redactor;
import dev.mullion.row.Values;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Turns users' values into text for the page: short, and without secrets. */
record CellText(ZoneId zone, Redactor redactor) {
  private static final int MAX_CHARACTERS = 300;

  String of(@Nullable Object value) {
    // Redacted first, since half a secret would no longer be recognised.
    String text = value == null ? "" : redactor.redact(Values.text(value, zone));
    return Values.shorten(text, MAX_CHARACTERS);
  }
}
