package dev.mullion.source.kafka;

import dev.mullion.format.Formats;
import dev.mullion.format.MessageFormat;
import dev.mullion.job.JobException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.kafka.KafkaTopic;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.history.SavedHistory;
import dev.mullion.source.message.Decoding;
import dev.mullion.source.read.SplitReader;
import dev.mullion.source.read.StreamReads;
import dev.mullion.source.read.StreamSource;
import dev.mullion.source.read.WatermarkGauges;
import dev.mullion.time.Disorder;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Timing;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** {@code kafka: {brokers, topic, start, until, group, properties}}: events from topics. */
public final class KafkaSource implements StreamSource {

  private static final List<String> BESIDE =
      List.of("time", "fields", "format", "lag", "max_jump", "idle", "quiet");
  private static final Map<String, String> RESERVED =
      Map.of(
          ConsumerConfig.GROUP_ID_CONFIG, "is set by group",
          ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "cannot be set; checkpoints hold the offsets",
          ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, "cannot be set; a key is the field _key",
          ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
              "cannot be set; format says how values are read");

  private final SourceContext context;

  private final Decoding decoding;
  private final TopicWatermark.Rules rules;
  private final boolean startsAtEnd;
  private final @Nullable Instant startTime;
  private final boolean finite;
  private final @Nullable String group;

  /** In the order that a checkpoint has given them, once the source has started. */
  private TopicList topics;

  /** What {@link #start} has fixed. */
  private @Nullable TopicInput started;

  public KafkaSource(Settings entry, SourceContext context) {
    MessageFormat format = Formats.forMessages(entry);
    Settings kafka = entry.require("kafka").settings();
    for (String key :
        Stream.concat(
                BESIDE.stream(), Stream.of("registry", "schema", "message", "parse", "history"))
            .toList()) {
      kafka.refuse(key, "goes beside kafka, not inside it");
    }
    if (!entry.has("format")) {
      List.of("registry", "schema")
          .forEach(key -> entry.refuse(key, "needs format: avro or format: protobuf beside it"));
    }
    entry.only(
        Stream.of(List.of("kafka", "history"), BESIDE, format.keys())
            .flatMap(List::stream)
            .toList());
    kafka.only("brokers", "topic", "start", "until", "group", "properties");
    this.context = context;
    topics = new TopicList(KafkaTopic.listOf(kafka, ConsumerConfig.configDef(), RESERVED));
    if (topics.list().size() > TopicList.MOST) {
      throw kafka
          .require("topic")
          .error(
              "a source reads at most 1,000 topics, not "
                  + topics.list().size()
                  + "; use several sources");
    }
    decoding = Decoding.read(entry, format, context.zone());
    rules =
        new TopicWatermark.Rules(
            decoding.time().clock() == TimeSetting.Clock.ARRIVAL
                ? new Disorder(0, 0)
                : Disorder.read(entry),
            millis(
                entry
                    .find("idle")
                    .map(Setting::durationOrNever)
                    .orElse(Optional.of(TopicWatermark.DEFAULT_IDLE))),
            millis(entry.find("quiet").flatMap(Setting::durationOrNever)));

    Optional<Setting> start = kafka.find("start");
    boolean isWord = start.filter(value -> value.text().matches("[A-Za-z]+")).isPresent();
    startsAtEnd = isWord && start.get().oneOf("earliest", "latest").equals("latest");
    startTime = isWord ? null : start.map(value -> value.instant(context.zone())).orElse(null);
    finite = kafka.find("until").map(u -> u.oneOf("end", "never")).orElse("never").equals("end");
    if (startsAtEnd && finite) {
      throw start.get().invalid("with until: end would read nothing; start at earliest or a time");
    }
    group = kafka.find("group").map(Setting::text).orElse(null);
  }

  private static long millis(Optional<Duration> length) {
    return length.map(Duration::toMillis).orElse(TopicWatermark.NEVER);
  }

  @Override
  public Timing timing() {
    return Timing.of(finite ? Timing.Kind.FINITE : Timing.Kind.LIVE);
  }

  @Override
  public SourceSchema schema() {
    return decoding.schema();
  }

  @Override
  public String describe() {
    return topics
        + (finite
            ? ", up to " + (topics.list().size() == 1 ? "its" : "their") + " present end, "
            : ", ")
        + decoding.time().describe();
  }

  @Override
  public Optional<Duration> lag() {
    return decoding.time().clock() == TimeSetting.Clock.ARRIVAL
        ? Optional.empty()
        : Optional.of(rules.disorder().lag());
  }

  /** Asks no broker, so that a job can be checked anywhere. */
  @Override
  public Optional<List<String>> check(Demand demand) {
    Decoding asked = decoding.meeting(demand);
    return asked.check(new RecordFields(asked.demand().kept()).names());
  }

  @Override
  public boolean recentlyLacks(String field) {
    return !RecordFields.isOne(field)
        && ask(Demand.ofWholeRows(List.of()), launch -> launch.recentlyLacks(field));
  }

  /** Fixes the bounds now, so that a restart before the first checkpoint skips nothing. */
  @Override
  public Optional<Start> start(Demand demand, List<String> saved) {
    if (saved.stream().anyMatch(SavedHistory::isOne)) {
      throw new JobException(
          ("the source %s began with a history, which says what it has counted; put history back."
                  + " Files that it has loaded need no longer exist")
              .formatted(context.name()));
    }
    List<SavedOffsets> progress = saved.stream().map(SavedOffsets::parse).toList();
    progress.stream()
        .map(SavedOffsets::topics)
        .max(Comparator.comparingInt(List::size))
        .ifPresent(
            read ->
                topics = topics.orderedAs(read.stream().map(SavedOffsets.Topic::name).toList()));
    List<String> knownFields =
        progress.stream()
            .map(SavedOffsets::fields)
            .filter(Objects::nonNull)
            .flatMap(List::stream)
            .toList();
    return Optional.of(
        ask(
            demand,
            launch -> {
              // A partition that a checkpoint does not know is new, whatever start says.
              Map<Integer, Long> starts =
                  progress.isEmpty() ? starts(launch, startsAtEnd) : launch.beginnings;
              Start start = progress.isEmpty() ? launch.anew(starts) : launch.resumed(progress);
              List<String> unseen = launch.checkFields(knownFields, finite);
              if (finite && !launch.ends.equals(launch.readableEnds)) {
                System.err.printf(
                    "%s: the run will wait for any transaction that is now open in %s.%n",
                    context.name(), topics);
              }
              started = input(launch, starts, finite ? launch.ends : null, group, unseen);
              return start;
            }));
  }

  @Override
  public Output read(Pipeline pipeline, String name, Demand demand) {
    return StreamReads.into(pipeline, name, context.name(), opener(demand), timing());
  }

  @Override
  public SplitReader.Opener opener(Demand demand) {
    if (started == null) {
      start(demand, List.of());
    }
    return Objects.requireNonNull(started);
  }

  @Override
  public PartOrigins origins() {
    return topics.origins();
  }

  @Override
  public void scan(Demand demand, Visitor visitor) {
    StreamReads.scan(
        ask(
            demand,
            launch ->
                input(
                    launch,
                    starts(launch, /* atEnd= */ false),
                    launch.readableEnds,
                    null,
                    List.of())),
        visitor);
  }

  @Override
  public Optional<String> status(MetricResults metrics) {
    return WatermarkGauges.status(context.name(), metrics, topics::describe);
  }

  private <T> T ask(Demand demand, Function<TopicLaunch, T> question) {
    decoding.format().check();
    try (TopicLaunch launch =
        new TopicLaunch(context, topics, decoding.meeting(demand), rules.disorder())) {
      return question.apply(launch);
    } catch (KafkaException e) {
      throw TopicInput.failure(topics, context, e);
    }
  }

  private Map<Integer, Long> starts(TopicLaunch launch, boolean atEnd) {
    if (atEnd) {
      return launch.readableEnds;
    }
    return startTime == null ? launch.beginnings : launch.at(startTime);
  }

  private TopicInput input(
      TopicLaunch launch,
      Map<Integer, Long> starts,
      @Nullable Map<Integer, Long> ends,
      @Nullable String committer,
      List<String> unseenFields) {
    return new TopicInput(
        context,
        topics,
        launch.identities,
        launch.decodingWithTwins(),
        rules,
        launch.beginnings,
        starts,
        ends,
        committer,
        unseenFields);
  }
}
