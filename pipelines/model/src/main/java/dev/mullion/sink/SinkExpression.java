package dev.mullion.sink;

import dev.mullion.expr.EventTime;
import dev.mullion.expr.Expression;
import dev.mullion.expr.ExpressionException;
import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.job.Setting;
import dev.mullion.job.Spelling;
import dev.mullion.row.Field;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** An expression among a sink's settings, over the rows that the sink is fed. */
public final class SinkExpression implements Serializable {
  private final Expression expression;
  private final @Nullable EventTime eventTime;

  private SinkExpression(Expression expression) {
    this.expression = expression;
    this.eventTime = EventTime.of(expression);
  }

  /** Throws a {@code JobException} for a mistake, or for a field that no row can have. */
  public static SinkExpression compile(Setting setting, Feed feed, ZoneId zone) {
    FieldTypes types =
        field ->
            EventTime.isNamedBy(field) && !feed.mayHave(field) ? Type.TIME : feed.typeOf(field);
    Expression expression;
    try {
      expression = Expression.compile(setting.text(), zone, types);
    } catch (ExpressionException e) {
      throw setting.error(setting.name() + ": " + e.getMessage());
    }
    expression.fields().stream()
        .filter(field -> !EventTime.isNamedBy(field))
        .forEach(field -> requireField(field, setting, feed));
    return new SinkExpression(expression);
  }

  /** Refuses {@code setting}, which names {@code field}, if no row can have that. */
  public static void requireField(String field, Setting setting, Feed feed) {
    if (Field.named(field).roots().stream().noneMatch(feed::mayHave)) {
      throw setting.error(
          "%s: the rows of \"%s\" have no field \"%s\"; %s"
              .formatted(
                  setting.name(), feed.from(), field, Spelling.suggest(field, feed.fields())));
    }
  }

  /**
   * The value for {@code row}, which is that of {@code event} with any fields that the sink adds.
   * Throws a {@code BadValueException} if the row does not suit the expression.
   */
  public @Nullable Object evaluate(Row row, Event<?> event) {
    return expression.evaluate(eventTime == null ? row : eventTime.addTo(row, event));
  }
}
