package dev.mullion.step;

import java.lang.invoke.SerializedLambda;
import java.math.BigDecimal;
import java.util.Optional;
import org.apache.beam.sdk.coders.BigDecimalCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.DelegateCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.jspecify.annotations.Nullable;

/**
 * The coder of the score by which {@code top} ranks.
 *
 * <p>Savepoints of format 1 hold this coder with its two functions as serialized lambdas of a class
 * with this name. Java reads such a lambda back through that class's {@code $deserializeLambda$},
 * so the class must keep its name, and may have no serializable lambda of its own.
 */
public final class TopStep {
  private TopStep() {}

  /** Savepoints hold this encoding. */
  public static Coder<Optional<BigDecimal>> scoreCoder() {
    return DelegateCoder.of(NullableCoder.of(BigDecimalCoder.of()), new Unwrap(), new Wrap());
  }

  @SuppressWarnings({"UnusedMethod", "IdentifierName"}) // SerializedLambda calls it by this name.
  private static Object $deserializeLambda$(SerializedLambda saved) {
    return saved.getImplMethodName().equals("ofNullable") ? new Wrap() : new Unwrap();
  }

  private record Wrap()
      implements DelegateCoder.CodingFunction<@Nullable BigDecimal, Optional<BigDecimal>> {
    @Override
    public Optional<BigDecimal> apply(@Nullable BigDecimal score) {
      return Optional.ofNullable(score);
    }
  }

  private record Unwrap()
      implements DelegateCoder.CodingFunction<Optional<BigDecimal>, @Nullable BigDecimal> {
    @Override
    public @Nullable BigDecimal apply(Optional<BigDecimal> score) {
      return score.orElse(null);
    }
  }
}
