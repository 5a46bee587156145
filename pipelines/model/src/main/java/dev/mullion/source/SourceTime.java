package dev.mullion.source;

import dev.mullion.expr.Expression;
import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import dev.mullion.job.Settings;
import dev.mullion.row.Row;
import dev.mullion.time.TimeFormula;
import dev.mullion.time.TimeSetting;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a source's {@code time}, which may be an expression. */
public final class SourceTime {
  private SourceTime() {}

  public static TimeSetting read(Settings source, ZoneId jobZone) {
    return TimeSetting.read(source, jobZone, SourceTime::formulaOf);
  }

  /** What is wrong with a time that seems meant as an expression, and was taken for a name. */
  static Optional<String> mistakeIn(String time) {
    try {
      if (time.contains("(") || time.contains("||")) {
        compile(time, ZoneOffset.UTC);
      }
      return Optional.empty();
    } catch (ExpressionException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  private static @Nullable TimeFormula formulaOf(String text, ZoneId zone) {
    if (text.matches("[\\p{L}\\p{N}_.]+")) {
      return null;
    }
    try {
      List<String> fields = List.copyOf(compile(text, zone).fields());
      return fields.isEmpty() ? null : new ExpressionFormula(text, zone, fields);
    } catch (ExpressionException e) {
      // Any text may be a column's name, as "Date (UTC)" is.
      return null;
    }
  }

  private static Expression compile(String text, ZoneId zone) {
    return Expression.compile(text, zone, FieldTypes.UNKNOWN);
  }

  /** It travels as text, since checkpoints may hold it and a compiled tree is made of lambdas. */
  private static final class ExpressionFormula implements TimeFormula {
    private static final long serialVersionUID = 1;

    private final String text;
    private final ZoneId zone;
    private final List<String> fields;
    private transient @Nullable Expression compiled;

    ExpressionFormula(String text, ZoneId zone, List<String> fields) {
      this.text = text;
      this.zone = zone;
      this.fields = fields;
    }

    @Override
    public List<String> fields() {
      return fields;
    }

    @Override
    public @Nullable Object evaluate(Row row) {
      Expression expression = compiled;
      if (expression == null) {
        expression = compile(text, zone);
        compiled = expression;
      }
      return expression.evaluate(row);
    }
  }
}
