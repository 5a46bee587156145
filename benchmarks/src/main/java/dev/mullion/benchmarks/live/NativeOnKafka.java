package dev.mullion.benchmarks.live;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.benchmarks.harness.Backend;
import dev.mullion.benchmarks.harness.Trial;
import dev.mullion.benchmarks.stream.peers.DataStreamEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Each card's totals from Kafka to Kafka in the DataStream API, tuned for latency. */
public final class NativeOnKafka {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The same as Mullion's live default, in place of Flink's 100 ms. */
  private static final long BUFFER_TIMEOUT_MILLIS = 10;

  /** The same as Mullion's live default, in place of Flink's 200 ms. */
  private static final long WATERMARK_INTERVAL_MILLIS = 50;

  /** An event, and then its result. Its fields are public so that Flink takes it as a POJO. */
  public static final class Payment {
    public long id;
    public long ts;
    public String card = "";
    public long cents;
    public long total;
  }

  /** A window's result. */
  public static final class Totals {
    public String card = "";

    @JsonProperty("window_start")
    public String start = "";

    @JsonProperty("window_end")
    public String end = "";

    public long n;
    public long total;
  }

  private NativeOnKafka() {}

  static void runningTotals(Trial run) throws Exception {
    DataStream<Payment> answers = byCard(run, WatermarkStrategy.noWatermarks()).map(new AddTotal());
    write(answers, run);
  }

  static void windowTotals(Trial run, Duration size, Duration lag) throws Exception {
    WatermarkStrategy<Payment> watermarks =
        WatermarkStrategy.<Payment>forBoundedOutOfOrderness(lag)
            .withTimestampAssigner((payment, stored) -> payment.ts);
    DataStream<Totals> totals =
        byCard(run, watermarks)
            .window(TumblingEventTimeWindows.of(size))
            .aggregate(new CountAndSum(), new AddBounds());
    write(totals, run);
  }

  private static KeyedStream<Payment, String> byCard(
      Trial run, WatermarkStrategy<Payment> watermarks) throws IOException {
    StreamExecutionEnvironment env =
        DataStreamEngine.environment(Backend.ROCKSDB.configuration(run));
    env.setBufferTimeout(BUFFER_TIMEOUT_MILLIS);
    env.getConfig().setAutoWatermarkInterval(WATERMARK_INTERVAL_MILLIS);
    TrialTopics topics = TrialTopics.createdFor(run);
    KafkaSource<Payment> source =
        KafkaSource.<Payment>builder()
            .setBootstrapServers(topics.brokers())
            .setTopics(topics.input())
            .setValueOnlyDeserializer(new Parse())
            .build();
    return env.fromSource(source, watermarks, "payments")
        .keyBy(payment -> payment.card, Types.STRING);
  }

  private static <T> void write(DataStream<T> results, Trial run) throws Exception {
    TrialTopics topics = TrialTopics.createdFor(run);
    results.sinkTo(
        KafkaSink.<T>builder()
            .setBootstrapServers(topics.brokers())
            .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
            .setRecordSerializer(
                KafkaRecordSerializationSchema.<T>builder()
                    .setTopic(topics.output())
                    .<T>setValueSerializationSchema(NativeOnKafka::format)
                    .build())
            .build());
    results.getExecutionEnvironment().execute();
  }

  private static byte[] format(Object result) {
    try {
      return JSON.writeValueAsBytes(result);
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

  private static final class CountAndSum
      implements AggregateFunction<Payment, Tuple2<Long, Long>, Tuple2<Long, Long>> {
    @Override
    public Tuple2<Long, Long> createAccumulator() {
      return Tuple2.of(0L, 0L);
    }

    @Override
    public Tuple2<Long, Long> add(Payment payment, Tuple2<Long, Long> sums) {
      sums.setFields(sums.f0 + 1, sums.f1 + payment.cents);
      return sums;
    }

    @Override
    public Tuple2<Long, Long> merge(Tuple2<Long, Long> a, Tuple2<Long, Long> b) {
      return Tuple2.of(a.f0 + b.f0, a.f1 + b.f1);
    }

    @Override
    public Tuple2<Long, Long> getResult(Tuple2<Long, Long> sums) {
      return sums;
    }
  }

  private static final class AddBounds
      implements WindowFunction<Tuple2<Long, Long>, Totals, String, TimeWindow> {
    @Override
    public void apply(
        String card, TimeWindow window, Iterable<Tuple2<Long, Long>> only, Collector<Totals> out) {
      Tuple2<Long, Long> sums = only.iterator().next();
      Totals totals = new Totals();
      totals.card = card;
      totals.start = Instant.ofEpochMilli(window.getStart()).toString();
      totals.end = Instant.ofEpochMilli(window.getEnd()).toString();
      totals.n = sums.f0;
      totals.total = sums.f1;
      out.collect(totals);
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
