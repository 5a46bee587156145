package dev.mullion.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;

/**
 * Lets objects in the launching process hear a pipeline's elements, as the report and job tests do.
 * That works only where the workers share the process.
 *
 * <p>A runner works on serialized copies of its functions, which can reach an object again only by
 * an id. So the open listeners stand in a static table, each until its pipeline's are closed.
 */
public final class Listeners implements AutoCloseable {
  private static final Map<UUID, Consumer<Object>> OPEN = new ConcurrentHashMap<>();

  private final List<UUID> ids = new ArrayList<>();

  /** Hands each of {@code elements} to {@code listener}, which several threads may call at once. */
  @SuppressWarnings("unchecked") // Only these elements reach the listener.
  public <T> void add(String name, PCollection<T> elements, Consumer<T> listener) {
    UUID id = UUID.randomUUID();
    ids.add(id);
    OPEN.put(id, element -> listener.accept((T) element));
    elements.apply(name, ParDo.of(new ListenFn<T>(id)));
  }

  @Override
  public void close() {
    ids.forEach(OPEN::remove);
  }

  private static final class ListenFn<T> extends DoFn<T, Void> {
    private final UUID id;

    ListenFn(UUID id) {
      this.id = id;
    }

    @ProcessElement
    public void process(@Element T element) {
      Consumer<Object> listener = OPEN.get(id);
      if (listener != null) {
        listener.accept(element);
      }
    }
  }
}
