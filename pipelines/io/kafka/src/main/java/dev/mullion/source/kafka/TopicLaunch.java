package dev.mullion.source.kafka;

import dev.mullion.format.CaseTwins;
import dev.mullion.format.JsonFormat;
import dev.mullion.format.MessageDecoder;
import dev.mullion.format.Projection;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import dev.mullion.source.Demand;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.message.Decoding;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.watermark.ClockLimits;
import dev.mullion.transforms.watermark.Partition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/** The topic as a launch finds it, and what follows from that for a run. */
final class TopicLaunch implements AutoCloseable {
  /** How long someone who has just started a job waits to hear that the brokers are wrong. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** How many records of a partition are read on each side of a cut. */
  private static final int AROUND_A_CUT = 500;

  private static final int RECENT_RECORDS = 1_000;

  /** A field may be rare, so the search goes back this far before the job is refused. */
  private static final int RECORDS_BEFORE_REFUSING = 100_000;

  final List<TopicIdentity> identities;
  final Map<Integer, Long> beginnings;
  final Map<Integer, Long> readableEnds;
  final Map<Integer, Long> ends;

  private final SourceContext context;
  private final TopicList topics;
  private final Decoding decoding;
  private final ClockLimits disorder;
  private final Offsets offsets;
  private final RegistryWait registry;
  private final long now = System.currentTimeMillis();

  TopicLaunch(SourceContext context, TopicList topics, Decoding decoding, ClockLimits disorder) {
    this.context = context;
    this.topics = topics;
    this.decoding = decoding;
    this.disorder = disorder;
    registry =
        new RegistryWait(
            problem ->
                System.err.println(
                    context.name() + ": waiting for the schema registry: " + problem));
    offsets = new Offsets(topics, null, PATIENCE);
    try {
      identities = offsets.describe();
      beginnings = offsets.beginnings();
      readableEnds = offsets.readableEnds();
      ends = offsets.ends();
    } catch (RuntimeException e) {
      offsets.close();
      throw e;
    }
  }

  Map<Integer, Long> at(Instant time) {
    return offsets.at(time);
  }

  /** Where a new run that begins at {@code starts} takes up the topic. */
  Source.Start anew(Map<Integer, Long> starts) {
    return new Source.Start(
        missingBefore(ranges(starts, (number, start) -> new Offsets.Range(0, start))),
        Event.MIN_TIME);
  }

  /** Where a run takes up the topic from its readers' {@code progress}, unless that is refused. */
  Source.Start resumed(List<SavedOffsets> progress) {
    Map<Integer, Partition.Saved> saved = new HashMap<>();
    for (SavedOffsets reader : progress) {
      Optional<String> refusal = reader.refusal(context.name(), topics, identities, ends);
      if (refusal.isPresent()) {
        throw new JobException(refusal.get());
      }
      saved.putAll(reader.partitions());
    }
    Map<Integer, Offsets.Range> lost = new HashMap<>();
    beginnings.forEach(
        (number, beginning) -> {
          Partition.Saved read = saved.get(number);
          if (read == null) {
            lost.put(number, new Offsets.Range(0, beginning));
          } else if (read.next() < beginning) {
            lost.put(number, new Offsets.Range(read.next(), afterLoss(number, read.next())));
          }
        });
    return new Source.Start(missingBefore(lost), readBefore(saved));
  }

  /** Where the consumer will go on, now that retention has taken the record at {@code next}. */
  private long afterLoss(int partition, long next) {
    Object reset =
        topics.client(Offsets.CONSUMER_DEFAULTS).get(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG);
    return switch (String.valueOf(reset).strip()) {
      case "earliest" -> of(beginnings, partition);
      case "latest" -> of(ends, partition);
      default ->
          throw new RunException(
              "cannot read %s: %s now begins at offset %d, and had been read up to %d. %s"
                  .formatted(
                      topics,
                      topics.describe(partition),
                      of(beginnings, partition),
                      next,
                      TopicInput.RECORDS_LOST));
    };
  }

  private long missingBefore(Map<Integer, Offsets.Range> skipped) {
    skipped.values().removeIf(range -> range.from() >= range.to());
    if (!skipped.isEmpty() && decoding.time().clock() == TimeSetting.Clock.ARRIVAL) {
      return now;
    }
    Map<Integer, Offsets.Range> tails =
        ranges(skipped, (number, range) -> readable(number, range.to() - AROUND_A_CUT, range.to()));
    Map<Integer, List<Long>> before = times(tails);
    Map<Integer, List<Long>> after =
        times(
            ranges(
                skipped,
                (number, range) -> readable(number, range.to(), range.to() + AROUND_A_CUT)));
    long latest = Event.MIN_TIME;
    for (Map.Entry<Integer, Offsets.Range> each : skipped.entrySet()) {
      int number = each.getKey();
      boolean hidden = each.getValue().to() > of(readableEnds, number);
      long bound =
          SkippedTimes.latest(
              before.getOrDefault(number, List.of()),
              each.getValue().equals(tails.get(number)),
              after.getOrDefault(number, List.of()),
              disorder.lagMillis(),
              now);
      // Records behind an open transaction cannot be read, so they may have any time up to now.
      latest = Math.max(latest, hidden ? Math.max(bound, now) : bound);
    }
    return justAfter(latest);
  }

  private long readBefore(Map<Integer, Partition.Saved> saved) {
    long latest = Event.MIN_TIME;
    Map<Integer, Offsets.Range> unrecorded = new HashMap<>();
    for (Map.Entry<Integer, Partition.Saved> each : saved.entrySet()) {
      Partition.Saved read = each.getValue();
      latest = Math.max(latest, Objects.requireNonNullElse(read.latest(), read.times().highest()));
      if (read.latest() == null) {
        unrecorded.put(
            each.getKey(), readable(each.getKey(), read.next() - AROUND_A_CUT, read.next()));
      }
    }
    return justAfter(
        times(unrecorded).values().stream().flatMap(List::stream).reduce(latest, Math::max));
  }

  private static long justAfter(long time) {
    return time == Event.MIN_TIME ? time : time + 1;
  }

  /** The events' times in offset order, but for those in the future, which are bad clocks. */
  private Map<Integer, List<Long>> times(Map<Integer, Offsets.Range> ranges) {
    TopicDecoder records = new TopicDecoder(decoding);
    Map<Integer, List<Long>> times = new HashMap<>();
    offsets.read(
        ranges,
        record -> {
          OptionalLong time = registry.until(() -> records.timeOf(record, now));
          if (time.isPresent() && !disorder.isInFuture(time.getAsLong(), now)) {
            times
                .computeIfAbsent(
                    topics.number(record.topic(), record.partition()), none -> new ArrayList<>())
                .add(time.getAsLong());
          }
          return true;
        });
    return times;
  }

  /**
   * Looks for the fields that the job names in the topic's last records. One that none has is
   * refused if it is a near miss or the run is {@code finite}, and is otherwise warned of.
   *
   * @param known the fields that records have had earlier
   * @return the fields that no record is known to have had
   */
  List<String> checkFields(List<String> known, boolean finite) {
    Demand demand = decoding.demand();
    Predicate<String> isKnown = name -> known.contains(name) || RecordFields.isOne(name);
    if (decoding.format().schema().isPresent() || demand.lacking(isKnown).isEmpty()) {
      return List.of();
    }
    RecentFields fields = new RecentFields(demand.kept(), demand.twins());
    Supplier<List<String>> missing = () -> demand.lacking(isKnown.or(fields::has));
    Predicate<Row> wantsMore = row -> fields.add(row) && !missing.get().isEmpty();
    search(Projection.ALL, wantsMore, 0, RECENT_RECORDS);
    if (missing.get().stream().anyMatch(name -> finite || fields.nearMiss(name).isPresent())) {
      search(Projection.ALL, wantsMore, RECENT_RECORDS, RECORDS_BEFORE_REFUSING);
    }
    for (String name : fields.hasRecords() ? missing.get() : List.<String>of()) {
      String problem =
          context
              .redactor()
              .redact(
                  decoding.placeOf(name)
                      + ": "
                      + fields.describe(name, String.join(" or ", topics.names())));
      if (finite || fields.nearMiss(name).isPresent()) {
        throw new JobException(problem);
      }
      System.err.println("warning: " + problem + ". It is null until a record has it.");
    }
    return missing.get();
  }

  /** Whether there are recent records, and none has the field. */
  boolean recentlyLacks(String name) {
    RecentFields fields = new RecentFields(List.of(name), Set.of());
    search(Projection.ALL, fields::add, 0, RECENT_RECORDS);
    return fields.hasRecords() && !fields.has(name);
  }

  /** The source's decoding, with the {@link CaseTwins} that the topic's last records show. */
  Decoding decodingWithTwins() {
    List<String> kept = decoding.demand().kept();
    if (!(decoding.format() instanceof JsonFormat.Messages) || kept.isEmpty()) {
      return decoding;
    }
    CaseTwins twins = new CaseTwins(kept);
    search(
        new Projection(kept, /* wholeRows= */ false, Set.of()),
        row -> {
          twins.observe(row);
          return true;
        },
        0,
        RECENT_RECORDS);
    return decoding.withTwins(twins.found());
  }

  /** Reads the topic's {@code last} records, but for the {@code done} last, evenly by partition. */
  private void search(Projection fields, Predicate<Row> wantsMore, int done, int last) {
    int count = ends.size();
    MessageDecoder decoder = decoding.format().decoder(fields);
    offsets.read(
        ranges(
            readableEnds,
            (number, end) -> readable(number, end - Math.max(1, last / count), end - done / count)),
        record ->
            registry.until(() -> rowOf(record.value(), decoder)).map(wantsMore::test).orElse(true));
  }

  private static Optional<Row> rowOf(byte @Nullable [] value, MessageDecoder decoder)
      throws SchemaUnavailableException {
    try {
      return value == null ? Optional.empty() : Optional.of(decoder.decode(value));
    } catch (UnreadableException | BadValueException e) {
      // The run will reject it, and say why.
      return Optional.empty();
    }
  }

  private Offsets.Range readable(int partition, long from, long to) {
    return new Offsets.Range(
        Math.max(from, of(beginnings, partition)), Math.min(to, of(readableEnds, partition)));
  }

  private static <T> Map<Integer, Offsets.Range> ranges(
      Map<Integer, T> partitions, BiFunction<Integer, T, Offsets.Range> range) {
    Map<Integer, Offsets.Range> ranges = new HashMap<>();
    partitions.forEach((number, value) -> ranges.put(number, range.apply(number, value)));
    return ranges;
  }

  private static long of(Map<Integer, Long> offsets, int partition) {
    return offsets.getOrDefault(partition, 0L);
  }

  @Override
  public void close() {
    offsets.close();
  }
}
