package dev.mullion.sink.kafka;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.job.Causes;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.row.BadValueException;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * One producer. Kafka's defaults already wait for all replicas and keep a partition's order, and a
 * result's panes share a key, so the last record of each key is its newest pane.
 */
final class TopicWriter implements Destination.Connection {
  /** Compressed batches are split now and then, but are taken soon afterwards. */
  private static final int MOST_FRUITLESS_SPLITS = 50;

  record Opener(KafkaTopic topic, RecordEncoding encoding) implements Destination {
    @Override
    public Connection open() throws DeliveryException {
      return new TopicWriter(encoding.new Encoder(topic.name()), ProducerSettings.of(topic));
    }
  }

  private final RecordEncoding.Encoder encoder;
  private final Producer<byte[], byte[]> producer;
  private final String limits;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private final Map<Integer, Refusal> refused = new ConcurrentHashMap<>();
  private final ExecutorService flusher =
      Executors.newSingleThreadExecutor(
          new BasicThreadFactory.Builder().namingPattern("mullion-flush").daemon(true).build());

  /** How much of the current batch the producer has. */
  private int handedOver;

  /** Whether a record has been settled since {@link #flush} last looked. */
  private volatile boolean progressed;

  private TopicWriter(RecordEncoding.Encoder encoder, ProducerSettings settings) {
    this.encoder = encoder;
    this.limits = settings.limits();
    this.producer = settings.producer();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the outcome.
  public void preview(List<Event<Result>> batchSoFar) throws DeliveryException {
    while (handedOver < batchSoFar.size()) {
      int index = handedOver++;
      try {
        ProducerRecord<byte[], byte[]> record = encoder.encode(batchSoFar.get(index));
        int bytes = record.key().length + record.value().length;
        producer.send(record, (sent, error) -> settle(index, bytes, error));
      } catch (BadValueException e) {
        refused.put(index, Refusal.ofContent(String.valueOf(e.getMessage())));
      } catch (SchemaUnavailableException e) {
        throw DeliveryException.passing(String.valueOf(e.getMessage()));
      }
      throwIfFailed();
    }
  }

  @Override
  public void send(List<Event<Result>> batch)
      throws DeliveryException, RefusedRowsException, ExecutionException, InterruptedException {
    preview(batch);
    flush();
    throwIfFailed();
    handedOver = 0;
    if (!refused.isEmpty()) {
      RefusedRowsException refusal = new RefusedRowsException(refused);
      refused.clear();
      throw refusal;
    }
  }

  /** An old record that was sent again would pass for the newest. */
  @Override
  public void rehearse(List<Event<Result>> batch) {}

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    flusher.shutdownNow();
  }

  private void settle(int index, int bytes, @Nullable Exception error) {
    progressed = true;
    if (error instanceof RecordTooLargeException) {
      refused.put(index, Refusal.ofSize(limits, bytes));
    } else if (error != null) {
      failure.compareAndSet(null, error);
    }
  }

  /** Watches for endless splitting, since the limit may be unknown or have been lowered. */
  private void flush() throws DeliveryException, ExecutionException, InterruptedException {
    Future<?> flushed = flusher.submit(producer::flush);
    double splitsAtProgress = Double.NaN;
    while (true) {
      try {
        flushed.get(1, SECONDS);
        return;
      } catch (TimeoutException e) {
        if (progressed || Double.isNaN(splitsAtProgress)) {
          progressed = false;
          splitsAtProgress = splits();
        } else if (splits() - splitsAtProgress > MOST_FRUITLESS_SPLITS) {
          throw DeliveryException.passing(
              "its batches are too large for the topic; if that lasts, set batch.size under"
                  + " properties to less than the topic's max.message.bytes");
        }
      }
    }
  }

  private double splits() {
    return producer.metrics().entrySet().stream()
        .filter(metric -> metric.getKey().name().equals("batch-split-total"))
        .mapToDouble(metric -> (Double) metric.getValue().metricValue())
        .sum();
  }

  private void throwIfFailed() throws DeliveryException {
    Exception first = failure.get();
    if (first != null) {
      throw first instanceof ApiException && !(first instanceof RetriableException)
          ? DeliveryException.refused(Causes.explain(first))
          : DeliveryException.passing(Causes.explain(first));
    }
  }
}
