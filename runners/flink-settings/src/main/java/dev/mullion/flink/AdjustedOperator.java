package dev.mullion.flink;

import java.io.Serializable;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/** Makes a node's operator as before, and then adjusts it in its task. Its id and state stay. */
final class AdjustedOperator<T> extends SimpleOperatorFactory<T> {
  private static final long serialVersionUID = 1;

  /** Takes an operator that is set up, and not yet open. */
  interface Adjustment extends Serializable {
    void applyTo(AbstractStreamOperator<?> operator) throws IllegalAccessException;
  }

  private final SimpleOperatorFactory<T> inner;
  private final Adjustment adjustment;

  private AdjustedOperator(SimpleOperatorFactory<T> inner, Adjustment adjustment) {
    super(inner.getOperator());
    this.inner = inner;
    this.adjustment = adjustment;
  }

  /** The node must have a {@link SimpleOperatorFactory}, as each of Beam's functions has. */
  static void putAt(StreamNode node, Adjustment adjustment) throws IllegalAccessException {
    var inner = (SimpleOperatorFactory<?>) node.getOperatorFactory();
    BeamOperators.replace(node, new AdjustedOperator<>(inner, adjustment));
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // Flink's signature.
  public <O extends StreamOperator<T>> O createStreamOperator(
      StreamOperatorParameters<T> parameters) {
    inner.setProcessingTimeService(processingTimeService);
    O operator = inner.createStreamOperator(parameters);
    try {
      adjustment.applyTo((AbstractStreamOperator<?>) operator);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    return operator;
  }
}
