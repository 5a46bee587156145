package dev.mullion.local;

import static java.util.Objects.requireNonNull;

import dev.mullion.local.Graph.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.io.Source;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.commons.io.IOUtils;

/**
 * Runs a stream on one thread, in rounds: it reads from the source that is furthest behind, and
 * then carries the watermark through every step. So only open windows are held.
 */
final class StreamRun {
  /** Each round makes every shard write its changes, so a backlog is read in long ones. */
  private static final int ELEMENTS_PER_ROUND = 32;

  private static final long NANOS_PER_ROUND = 250_000_000;
  private static final long IDLE_MILLIS = 5;

  private final RunContext run;
  private final Connections connections = new Connections();
  private final Map<Node, LocalOperator> operators = new HashMap<>();
  private final Map<Node, SourceReader> readers = new HashMap<>();

  StreamRun(RunContext run) {
    this.run = run;
  }

  void run() throws Exception {
    run.countAs(0);
    try (CellStore store = new CellStore(run.spill(), run.limits().stateBytes())) {
      for (Node node : run.graph().nodes()) {
        add(node, store);
      }
      for (Node node : run.graph().nodes()) {
        if (node.kind == Graph.Kind.IMPULSE) {
          connections
              .into(node.onlyOutput())
              .accept(WindowedValues.valueInGlobalWindow(new byte[0]));
        }
      }
      List<SourceReader> unfinished = new ArrayList<>(readers.values());
      while (!unfinished.isEmpty()) {
        run.stopIfFailed();
        boolean idle = !readRound(unfinished);
        carryWatermark();
        unfinished.removeIf(reader -> reader.watermark() == Watermarks.END);
        if (idle) {
          Thread.sleep(IDLE_MILLIS);
        }
      }
    } finally {
      readers.values().forEach(IOUtils::closeQuietly);
    }
  }

  private void add(Node node, CellStore store) throws Exception {
    switch (node.kind) {
      case IMPULSE -> {}
      case BOUNDED_READ -> addReader(node, node.boundedSource().createReader(run.options()));
      case UNBOUNDED_READ ->
          addReader(
              node,
              only(node.unboundedSource().split(1, run.options()))
                  .createReader(run.options(), null));
      case UNION, FUNCTION -> addOperator(node, run.stateless(node, 0, connections));
      case SHARDS ->
          addOperator(
              node,
              new ShardOperator(
                  node, run.functions().get(node, 0), store, connections, run.options()));
      case GROUP ->
          addOperator(node, grouping(new Groups(node), connections.into(node.onlyOutput())));
    }
  }

  private static <T> T only(List<T> splits) {
    if (splits.size() != 1) {
      throw new IllegalStateException(
          "a source that was asked for one split made " + splits.size());
    }
    return splits.get(0);
  }

  private void addReader(Node node, Source.Reader<?> reader) {
    readers.put(node, new SourceReader(reader, connections.into(node.onlyOutput())));
  }

  private void addOperator(Node node, LocalOperator operator) {
    connections.connect(node, operator);
    operators.put(node, operator);
  }

  private static LocalOperator grouping(Groups groups, LocalOperator output) {
    return new LocalOperator() {
      @Override
      public void accept(WindowedValue<?> element) {
        groups.add(element);
      }

      @Override
      public long advance(long watermark) {
        if (watermark == Watermarks.END) {
          groups.drainInto(output);
        }
        return watermark;
      }
    };
  }

  /** Returns whether any source had something. */
  private static boolean readRound(List<SourceReader> unfinished) throws IOException {
    unfinished.sort(Comparator.comparingLong(SourceReader::watermark));
    long began = System.nanoTime();
    for (SourceReader reader : unfinished) {
      int read = 0;
      while (read < ELEMENTS_PER_ROUND
          && (read == 0 || System.nanoTime() - began < NANOS_PER_ROUND)
          && reader.watermark() < Watermarks.END
          && reader.emitNext()) {
        read++;
      }
      if (read > 0) {
        return true;
      }
    }
    return false;
  }

  private void carryWatermark() {
    Map<PCollection<?>, Long> watermarks = new HashMap<>();
    for (Node node : run.graph().nodes()) {
      SourceReader reader = readers.get(node);
      long watermark =
          node.inputs.stream()
              .mapToLong(input -> requireNonNull(watermarks.get(input)))
              .reduce(reader == null ? Watermarks.END : reader.watermark(), Math::min);
      LocalOperator operator = operators.get(node);
      if (operator != null) {
        watermark = operator.advance(watermark);
        operator.finishBundle();
      }
      for (PCollection<?> output : node.outputs.values()) {
        watermarks.put(output, watermark);
      }
    }
  }
}
