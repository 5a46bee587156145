package dev.mullion.source.kafka;

import dev.mullion.format.CaseTwins;
import dev.mullion.format.DeclaredFields;
import dev.mullion.format.RecordDecoder;
import dev.mullion.format.RecordParser;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.source.message.Decoding;
import dev.mullion.time.Disorder;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.utils.Utils;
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
  private final Topics topics;
  private final Decoding decoding;
  private final Disorder disorder;
  private final Offsets offsets;
  private final long now = System.currentTimeMillis();

  TopicLaunch(SourceContext context, Topics topics, Decoding decoding, Disorder disorder) {
    this.context = context;
    this.topics = topics;
    this.decoding = decoding;
    this.disorder = disorder;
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
          if (records.read(record, now) instanceof RecordDecoder.Accepted event
              && !disorder.isInFuture(event.time(), now)) {
            times
                .computeIfAbsent(
                    topics.number(record.topic(), record.partition()), none -> new ArrayList<>())
                .add(event.time());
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
    Map<String, String> places = new LinkedHashMap<>(decoding.demand().named());
    places.keySet().removeAll(decoding.declared().names());
    TimeField time = decoding.time().field();
    if (time != null) {
      places.putIfAbsent(time.field().name(), "the time of " + context.name());
    }
    places.keySet().removeAll(known);
    if (decoding.isText() || places.isEmpty()) {
      return List.of();
    }
    RecentFields fields = new RecentFields(places.keySet(), decoding.twins());
    search(fields::add, 0, RECENT_RECORDS);
    if (fields.missing().stream().anyMatch(name -> finite || fields.nearMiss(name).isPresent())) {
      search(fields::add, RECENT_RECORDS, RECORDS_BEFORE_REFUSING);
    }
    for (String name : fields.hasRecords() ? fields.missing() : List.<String>of()) {
      String problem =
          context
              .redactor()
              .redact(
                  places.get(name)
                      + ": "
                      + fields.describe(name, String.join(" or ", topics.names())));
      if (finite || fields.nearMiss(name).isPresent()) {
        throw new JobException(problem);
      }
      System.err.println("warning: " + problem + ". It is null until a record has it.");
    }
    return fields.missing();
  }

  /** The source's decoding, with the {@link CaseTwins} that the topic's last records show. */
  Decoding decodingWithTwins() {
    if (decoding.isText() || decoding.kept().isEmpty()) {
      return decoding;
    }
    CaseTwins twins = new CaseTwins(decoding.kept());
    var decoder =
        new RecordDecoder(RecordParser.json(decoding.kept()), null, DeclaredFields.NONE, "");
    search(
        value -> {
          if (value != null
              && decoder.decode(value, 0, value.length) instanceof RecordDecoder.Accepted record) {
            twins.observe(record.row());
          }
          return true;
        },
        0,
        RECENT_RECORDS);
    return decoding.withTwins(twins.found());
  }

  /** Reads the topic's {@code last} records, but for the {@code done} last, evenly by partition. */
  private void search(Predicate<byte @Nullable []> wantsMore, int done, int last) {
    int count = ends.size();
    offsets.read(
        ranges(
            readableEnds,
            (number, end) -> readable(number, end - last / count, end - done / count)),
        record -> wantsMore.test(Utils.toNullableArray(record.value())));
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
