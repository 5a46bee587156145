package dev.mullion.aggregate;

import static dev.mullion.column.ColumnCondition.FALSE;
import static dev.mullion.column.ColumnCondition.TRUE;
import static dev.mullion.column.ColumnCondition.UNSURE;

import dev.mullion.aggregate.Calls.Input;
import dev.mullion.aggregate.InputColumns.Column;
import dev.mullion.column.ColumnBatch;
import dev.mullion.column.ColumnCondition;
import dev.mullion.column.ColumnNumber;
import dev.mullion.column.DecimalColumn;
import dev.mullion.column.Dictionary;
import dev.mullion.expr.Expression;
import dev.mullion.expr.Operator;
import dev.mullion.row.Field;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Does by column what {@link Compute#inputsOf} does by row. It belongs to one thread. */
public final class InputReader {
  private static final @Nullable Object[] NO_OBJECTS = {};

  /** Reads one argument of the records that {@code wanted} marks true, and changes the marks. */
  private interface Argument {
    Column read(ColumnBatch batch, byte[] wanted, boolean[] given);
  }

  private final List<ColumnCondition> filters;
  private final List<Argument> arguments;
  private final int generation;

  InputReader(Input[] inputs, int generation) {
    this.generation = generation;
    filters = Arrays.stream(inputs).map(input -> ColumnCondition.of(input.filter())).toList();
    arguments = Arrays.stream(inputs).map(InputReader::argumentOf).toList();
  }

  /**
   * The inputs of the records that {@code kept} marks as true. Those whose rows must be asked are
   * marked there as unsure.
   */
  public InputColumns read(ColumnBatch batch, byte[] kept) {
    Column[] columns = new Column[arguments.size()];
    for (int input = 0; input < columns.length; input++) {
      byte[] wanted = filters.get(input).evaluate(batch);
      for (int i = 0; i < kept.length; i++) {
        wanted[i] = kept[i] == TRUE ? wanted[i] : FALSE;
      }
      boolean[] given = new boolean[kept.length];
      columns[input] = arguments.get(input).read(batch, wanted, given);
      for (int i = 0; i < kept.length; i++) {
        given[i] = wanted[i] == TRUE;
        kept[i] = wanted[i] == UNSURE ? UNSURE : kept[i];
      }
    }
    return new InputColumns(columns, generation);
  }

  private static Argument argumentOf(Input input) {
    Expression argument = input.argument();
    if (argument == null) {
      return (batch, wanted, given) -> new Column(given, null, NO_OBJECTS);
    } else if (input.reading() == InputKind.PRESENCE
        && argument.operator().kind() == Operator.Kind.FIELD) {
      return presence(ColumnCondition.isPresent(Field.named(argument.operator().name())));
    }
    ColumnNumber number =
        switch (input.reading()) {
          case NUMBER -> ColumnNumber.of(argument);
          case ORDERED -> ColumnNumber.of(argument.operands().get(0));
          default -> null;
        };
    return number != null ? decimals(number) : byDistinctValues(input, argument);
  }

  private static Argument presence(ColumnCondition isPresent) {
    return (batch, wanted, given) -> {
      byte[] present = isPresent.evaluate(batch);
      for (int i = 0; i < wanted.length; i++) {
        wanted[i] = wanted[i] == TRUE ? present[i] : wanted[i];
      }
      return new Column(given, null, NO_OBJECTS);
    };
  }

  private static Argument decimals(ColumnNumber number) {
    return (batch, wanted, given) -> {
      DecimalColumn decimals = number.evaluate(batch);
      for (int i = 0; i < wanted.length; i++) {
        if (wanted[i] == TRUE && decimals.scale(i) < 0) {
          wanted[i] = decimals.scale(i) == DecimalColumn.NULL ? FALSE : UNSURE;
        }
      }
      return new Column(given, decimals, NO_OBJECTS);
    };
  }

  private static Argument byDistinctValues(Input input, Expression argument) {
    Set<String> fields = new LinkedHashSet<>(argument.fields());
    Expression second = input.second();
    if (second != null) {
      fields.addAll(second.fields());
    }
    Dictionary values = new Dictionary(fields, row -> input.reading().read(argument, second, row));
    return (batch, wanted, given) -> new Column(given, null, values.lookUp(batch, wanted));
  }
}
