package dev.mullion.jobfile;

import dev.mullion.job.Settings;
import dev.mullion.sink.Sink;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.SinkProvider;
import dev.mullion.sink.console.ConsoleSink;
import dev.mullion.sink.file.FileSink;
import dev.mullion.sink.http.HttpSink;
import dev.mullion.sink.jdbc.JdbcSink;
import dev.mullion.sink.kafka.KafkaSink;
import dev.mullion.sink.rolling.RollingSink;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.file.FileSource;
import dev.mullion.source.generate.GenerateSource;
import dev.mullion.source.history.HistorySource;
import dev.mullion.source.kafka.KafkaSource;
import dev.mullion.source.socket.SocketSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.BiFunction;

/** Every kind of source and sink, by the key that chooses it in a job file. */
final class Connectors {
  private Connectors() {}

  static Map<String, BiFunction<Settings, SourceContext, Source>> sources() {
    Map<String, BiFunction<Settings, SourceContext, Source>> sources = new LinkedHashMap<>();
    sources.put("file", FileSource::new);
    sources.put(
        "kafka",
        (settings, job) -> {
          KafkaSource topic = new KafkaSource(settings, job);
          return settings.has("history")
              ? new HistorySource(settings, job, topic, FileSource::new)
              : topic;
        });
    sources.put("socket", SocketSource::new);
    sources.put("generate", GenerateSource::new);
    return sources;
  }

  static Map<String, BiFunction<Settings, SinkContext, Sink>> sinks() {
    Map<String, BiFunction<Settings, SinkContext, Sink>> sinks = new LinkedHashMap<>();
    sinks.put("stdout", ConsoleSink::new);
    sinks.put(
        "file",
        (settings, job) ->
            job.live() ? new RollingSink(settings, job) : new FileSink(settings, job));
    sinks.put("kafka", KafkaSink::new);
    sinks.put("http", HttpSink::new);
    sinks.put("jdbc", JdbcSink::new);
    for (SinkProvider provider : ServiceLoader.load(SinkProvider.class)) {
      sinks.putIfAbsent(provider.key(), provider::create);
    }
    return sinks;
  }
}
