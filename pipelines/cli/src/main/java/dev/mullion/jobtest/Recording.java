package dev.mullion.jobtest;

import dev.mullion.flow.Flow;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/** Notes which rows each stream gave during each move of a test that runs in this process. */
final class Recording implements AutoCloseable {
  /** The runner works on copies of the DoFns, which find their recording here. */
  private static final Map<UUID, Recording> OPEN = new ConcurrentHashMap<>();

  private record Slot(int move, String stream) {}

  private final UUID id = UUID.randomUUID();
  private final Map<Slot, List<Row>> rows = new HashMap<>();
  private int move;

  static Recording open() {
    Recording recording = new Recording();
    OPEN.put(recording.id, recording);
    return recording;
  }

  private Recording() {}

  /** {@code moves} gives each move's index just before the move begins. */
  void follow(PCollection<Integer> moves) {
    UUID key = id;
    forEach(moves, "test.moves", index -> find(key).begin(index));
  }

  /** Records every pane of a stream, as stdout would show them. */
  void watch(String stream, Flow flow) {
    UUID key = id;
    String name = "test.watch." + stream;
    if (flow.isRevised()) {
      forEach(flow.panes().batches(), name, batch -> find(key).add(stream, shown(batch)));
    } else {
      forEach(
          flow.finals().batches(),
          name,
          batch -> find(key).add(stream, batch.stream().map(Event::value).toList()));
    }
  }

  synchronized List<Row> rowsOf(int index, String stream) {
    return List.copyOf(rows.getOrDefault(new Slot(index, stream), List.of()));
  }

  @Override
  public void close() {
    OPEN.remove(id);
  }

  private synchronized void begin(int index) {
    move = Math.max(move, index);
  }

  private synchronized void add(String stream, List<Row> more) {
    rows.computeIfAbsent(new Slot(move, stream), slot -> new ArrayList<>()).addAll(more);
  }

  private static List<Row> shown(List<Event<Result>> panes) {
    return panes.stream()
        .map(Event::value)
        .filter(pane -> pane.change() != Result.Change.DROP)
        .map(Result::row)
        .toList();
  }

  private static Recording find(UUID key) {
    return Objects.requireNonNull(OPEN.get(key));
  }

  private static <T> void forEach(PCollection<T> elements, String name, Action<T> action) {
    elements.apply(name, ParDo.of(new ActionFn<>(action)));
  }

  private interface Action<T> extends Serializable {
    void take(T element);
  }

  private static final class ActionFn<T> extends DoFn<T, Void> {
    private final Action<T> action;

    ActionFn(Action<T> action) {
      this.action = action;
    }

    @ProcessElement
    public void process(@Element T element) {
      action.take(element);
    }
  }
}
