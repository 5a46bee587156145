package dev.mullion.benchmarks.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.peers.DataStreamEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Each card's running total from Kafka to Kafka in the DataStream API, tuned for latency. */
public final class NativeOnKafka {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The same as Mullion's live default, in place of Flink's 100 ms. */
  private static final long BUFFER_TIMEOUT_MILLIS = 10;

  /** An event, and then its result. Its fields are public so that Flink takes it as a POJO. */
  public static final class Payment {
    public long id;
    public long ts;
    public String card = "";
    public long cents;
    public long total;
  }

  private NativeOnKafka() {}

  static void run(Trial run, TrialTopics topics) throws Exception {
    StreamExecutionEnvironment env =
        DataStreamEngine.environment(Backend.ROCKSDB.configuration(run));
    env.setBufferTimeout(BUFFER_TIMEOUT_MILLIS);
    KafkaSource<Payment> source =
        KafkaSource.<Payment>builder()
            .setBootstrapServers(topics.brokers())
            .setTopics(topics.input())
            .setValueOnlyDeserializer(new Parse())
            .build();
    KafkaSink<Payment> sink =
        KafkaSink.<Payment>builder()
            .setBootstrapServers(topics.brokers())
            .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
            .setRecordSerializer(
                KafkaRecordSerializationSchema.<Payment>builder()
                    .setTopic(topics.output())
                    .setValueSerializationSchema(NativeOnKafka::format)
                    .build())
            .build();
    env.fromSource(source, WatermarkStrategy.noWatermarks(), "payments")
        .keyBy(payment -> payment.card, Types.STRING)
        .map(new AddTotal())
        .sinkTo(sink);
    env.execute();
  }

  private static byte[] format(Payment payment) {
    try {
      return JSON.writeValueAsBytes(payment);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Parse extends AbstractDeserializationSchema<Payment> {
    @Override
    public Payment deserialize(byte[] json) throws IOException {
      return JSON.readValue(json, Payment.class);
    }
  }

  private static final class AddTotal extends RichMapFunction<Payment, Payment> {
    @SuppressWarnings("NullAway.Init") // Flink calls open first.
    private transient ValueState<Long> total;

    @Override
    public void open(OpenContext context) {
      total = getRuntimeContext().getState(new ValueStateDescriptor<>("total", Types.LONG));
    }

    @Override
    public Payment map(Payment payment) throws IOException {
      Long before = total.value();
      payment.total = (before == null ? 0 : before) + payment.cents;
      total.update(payment.total);
      return payment;
    }
  }
}
