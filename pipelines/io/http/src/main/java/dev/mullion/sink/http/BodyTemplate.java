package dev.mullion.sink.http;

import dev.mullion.job.Setting;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.SinkExpression;
import dev.mullion.sink.deliver.IdentifiedRows;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code body}: a request in the receiver's own shape. It gives values and never text, so nothing
 * that a row holds can change that shape.
 */
sealed interface BodyTemplate extends Serializable {
  /** Throws a {@code BadValueException} if the row does not suit one of the expressions. */
  @Nullable Object fill(Row row, Event<Result> result);

  /** The expressions may also name the fields that {@link IdentifiedRows} adds. */
  static BodyTemplate compile(Setting body, Feed feed, ZoneId zone) {
    return of(body, IdentifiedRows.withAddedFields(feed), zone);
  }

  private static BodyTemplate of(Setting node, Feed feed, ZoneId zone) {
    if (node.isList()) {
      return new Items(node.list().stream().map(item -> of(item, feed, zone)).toList());
    }
    if (!node.isMapping()) {
      return new Leaf(SinkExpression.compile(node, feed, zone));
    }
    Map<String, BodyTemplate> members = new LinkedHashMap<>();
    node.settings().entries().forEach((name, value) -> members.put(name, of(value, feed, zone)));
    return new Members(members);
  }

  record Leaf(SinkExpression expression) implements BodyTemplate {
    @Override
    public @Nullable Object fill(Row row, Event<Result> result) {
      return expression.evaluate(row, result);
    }
  }

  record Items(List<BodyTemplate> items) implements BodyTemplate {
    @Override
    public Object fill(Row row, Event<Result> result) {
      return items.stream().map(item -> item.fill(row, result)).toList();
    }
  }

  record Members(Map<String, BodyTemplate> members) implements BodyTemplate {
    @Override
    public Object fill(Row row, Event<Result> result) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      members.forEach((name, member) -> object.put(name, member.fill(row, result)));
      return object;
    }
  }
}
