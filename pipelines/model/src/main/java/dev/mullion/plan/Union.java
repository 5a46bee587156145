package dev.mullion.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.expr.Type;
import dev.mullion.row.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The rules by which a step reads several inputs as one: {@code from: [a, b]}. */
public final class Union {
  /** No name has it. */
  private static final String AROUND_NAME = "\u001f";

  private Union() {}

  /**
   * What is appended to the position of each row of {@code input}. One event may arrive by two
   * inputs, and is then two rows, which need an order and an id each. Users' tables hold those ids.
   */
  public static byte[] markOf(String input) {
    return (AROUND_NAME + input + AROUND_NAME).getBytes(UTF_8);
  }

  /** The type of a field, given its type in each input that may have it. */
  public static Type typeOf(List<Type> types) {
    if (types.stream().distinct().count() == 1) {
      return types.get(0);
    }
    if (!types.isEmpty() && types.stream().allMatch(Union::isTime) && needsInstants(types)) {
      return Type.TIME;
    }
    if (!types.isEmpty() && types.stream().allMatch(type -> type.value().isNumber())) {
      return Type.DECIMAL;
    }
    return types.stream()
        .filter(Union::isTime)
        .map(Type::timeReader)
        .filter(Objects::nonNull)
        .findFirst()
        .map(Type.ANY::readBy)
        .orElse(Type.ANY);
  }

  /**
   * Whether the inputs write a field's times in different formats or zones. No later step could
   * tell which to read a row by, so the union turns them into instants.
   */
  public static boolean needsInstants(List<Type> types) {
    return types.stream()
            .filter(Union::isTime)
            .map(type -> Optional.ofNullable(type.timeReader()))
            .distinct()
            .count()
        > 1;
  }

  private static boolean isTime(Type type) {
    return type.value() == ValueType.TIME
        || (type.timeReader() != null && type.value() != ValueType.LIST);
  }

  /** The stream is whole once every input is, and a row is partial if it was in its own input. */
  static Coverage coverage(List<String> inputs, Function<String, Coverage> ofInput) {
    Coverage all =
        Coverage.lackingBefore(
            inputs.stream().map(ofInput).mapToLong(Coverage::wholeFrom).max().orElseThrow());
    for (String input : inputs) {
      Coverage.Rule rule = ofInput.apply(input).partial();
      if (rule != null) {
        byte[] mark = markOf(input);
        Coverage.Rule own =
            (row, time, position) ->
                holds(position.suffix(), mark) && rule.test(row, time, position);
        all = all.alongside(new Coverage(all.wholeFrom(), own));
      }
    }
    return all;
  }

  private static boolean holds(byte[] suffix, byte[] mark) {
    return IntStream.rangeClosed(0, suffix.length - mark.length)
        .anyMatch(at -> Arrays.equals(suffix, at, at + mark.length, mark, 0, mark.length));
  }
}
