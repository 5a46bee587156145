package dev.mullion.source.generate;

import dev.mullion.format.DeclaredFields;
import dev.mullion.job.JobException;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Field;
import dev.mullion.row.Layout;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.SourceContext;
import dev.mullion.source.SourceSchema;
import dev.mullion.source.SourceTime;
import dev.mullion.source.sequence.ReadMode;
import dev.mullion.source.sequence.SequenceReads;
import dev.mullion.source.sequence.SequenceSource;
import dev.mullion.time.TimeField;
import dev.mullion.time.TimeReader;
import dev.mullion.time.TimeSetting;
import dev.mullion.transforms.event.Event;
import dev.mullion.transforms.event.Timing;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;

/**
 * {@code generate: {...}}: seeded {@link Orders}. With a {@code count} they come as fast as they
 * can be made; without one they never end, and keep pace with the wall clock.
 */
public final class GenerateSource implements SequenceSource {
  private static final Instant DEFAULT_START = Instant.parse("2024-01-01T00:00:00Z");
  private static final long MOST_ORDERS = 1_000_000_000_000L;

  /** What stands for "all there is now" of an endless stream. */
  private static final long SAMPLED_ORDERS = 100_000;

  private final SourceContext context;
  private final TimeSetting time;
  private final DeclaredFields declared;
  private final ReadMode reading;
  private final OrderSequence sequence;

  public GenerateSource(Settings settings, SourceContext context) {
    settings.only("generate", "time", "fields", "replay", "lag", "max_jump");
    Settings generate =
        settings
            .require("generate")
            .settings()
            .only("rate", "keys", "disorder", "count", "seed", "start");
    Optional<Long> count = generate.find("count").map(value -> value.wholeNumber(0, MOST_ORDERS));
    this.time = readTime(settings, context);
    this.declared = DeclaredFields.read(settings, time.field(), time.zone());
    TimeSetting.Clock clock = time.clock();
    if (count.isEmpty()) {
      generate.refuse("start", "needs count, since endless orders start now");
      settings.refuse("replay", "needs count, since endless orders are a stream already");
    }
    Instant start =
        count.isEmpty()
            ? Instant.now()
            : generate
                .find("start")
                .map(value -> value.instant(context.zone()))
                .orElse(DEFAULT_START);
    Orders orders =
        new Orders(
            generate
                .find("seed")
                .map(value -> value.wholeNumber(Long.MIN_VALUE, Long.MAX_VALUE))
                .orElse(1L),
            generate.find("rate").map(GenerateSource::readRate).orElse(100.0),
            generate.find("keys").map(Setting::count).orElse(100),
            generate.find("disorder").map(Setting::duration).orElse(Duration.ZERO).toMillis(),
            start.toEpochMilli());
    if (orders.startMillis() - orders.disorderMillis() < Event.MIN_TIME
        || orders.dueMillis(count.orElse(0L)) > Event.MAX_TIME) {
      throw generate.error(
          "these orders would pass the ends of time; raise rate, or change count or start");
    }
    this.context = context;
    this.reading =
        count.isEmpty() ? ReadMode.ofEndless(settings, clock) : ReadMode.ofFinite(settings, clock);
    this.sequence =
        new OrderSequence(
            context.name(), orders, count.orElse(Long.MAX_VALUE), count.isEmpty(), declared);
  }

  @Override
  public Timing timing() {
    return reading.timing();
  }

  @Override
  public SourceSchema schema() {
    return new SourceSchema(time.field(), declared.types());
  }

  @Override
  public String describe() {
    Orders orders = sequence.orders();
    return "%s generated orders from %d users, %s a second"
        .formatted(
            sequence.paced() ? "endless" : sequence.count(),
            orders.users(),
            BigDecimal.valueOf(orders.rate()).stripTrailingZeros().toPlainString());
  }

  @Override
  public Optional<Duration> lag() {
    return reading.lag();
  }

  @Override
  public Optional<List<String>> check(Demand demand) {
    demand
        .named()
        .forEach(
            (name, place) -> {
              if (Orders.LAYOUT.indexOf(name) == Layout.ABSENT
                  && !declared.names().contains(name)) {
                throw new JobException(place + ": " + noField(name));
              }
            });
    return Optional.of(Orders.LAYOUT.names());
  }

  @Override
  public Output read(Pipeline pipeline, String name, Demand demand) {
    return reads(demand).read(pipeline, name, demand);
  }

  @Override
  public SequenceReads reads(Demand demand) {
    return new SequenceReads(sequence, context, reading);
  }

  @Override
  public PartOrigins origins() {
    return sequence.origins();
  }

  @Override
  public void scan(Demand demand, Visitor visitor) {
    long count = sequence.paced() ? SAMPLED_ORDERS : sequence.count();
    new SequenceReads(
            new OrderSequence(context.name(), sequence.orders(), count, false, declared),
            context,
            reading)
        .scan(visitor);
  }

  /** Generated orders need no {@code time}. */
  public static TimeSetting readTime(Settings settings, SourceContext context) {
    if (!settings.has("time")) {
      ZoneId zone = context.zone();
      return new TimeSetting(
          TimeSetting.Clock.FIELD,
          new TimeField(Field.named(Orders.TIME_FIELD), TimeReader.ofAnySpelling(zone)),
          zone);
    }
    TimeSetting time = SourceTime.read(settings, context.zone());
    TimeField field = time.field();
    if (field != null && !Layout.fold(field.field().name()).equals(Orders.TIME_FIELD)) {
      throw settings
          .require("time")
          .error("generated orders have their time in ts; use time: ts, or leave it out");
    }
    return time;
  }

  private static double readRate(Setting rate) {
    double perSecond = rate.number().doubleValue();
    if (perSecond < 0.001 || perSecond > 1e9) {
      throw rate.invalid("must be a number of orders a second, from 0.001 to 1000000000");
    }
    return perSecond;
  }

  private static String noField(String name) {
    return "generated orders have no field \"" + name + "\"; their fields are " + Orders.LAYOUT;
  }
}
