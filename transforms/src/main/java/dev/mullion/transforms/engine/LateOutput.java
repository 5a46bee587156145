package dev.mullion.transforms.engine;

import dev.mullion.transforms.event.Event;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.joda.time.Instant;

/**
 * Where a step's late events go, and as what.
 *
 * @param <L> the API's report of a late event
 */
@Internal
public record LateOutput<K, V, L>(TupleTag<List<Event<KV<K, L>>>> tag, Reporter<V, L> reporter)
    implements Serializable {

  /** Makes a report; {@code partly} says that some of the event's windows took it. */
  public interface Reporter<V, L> extends Serializable {
    L report(V value, Instant eventTime, Instant watermark, boolean partly);
  }
}
