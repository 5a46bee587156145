package dev.mullion.time;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.row.Field;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A source's {@code time}: where its events' times come from.
 *
 * @param field set exactly when the clock is {@link Clock#FIELD}
 * @param zone that of the source's times that have no offset
 */
public record TimeSetting(Clock clock, @Nullable TimeField field, ZoneId zone)
    implements Serializable {
  /** What gives an event its time. */
  public enum Clock {
    FIELD,
    ARRIVAL,
    KAFKA
  }

  /** Compiles expressions, whose package depends on this one. */
  public interface FormulaCompiler {
    /** Null if the text can only be a field's name. */
    @Nullable TimeFormula compile(String text, ZoneId zone);
  }

  /** Reads the {@code time} of a source's settings. */
  public static TimeSetting read(Settings source, ZoneId jobZone, FormulaCompiler compiler) {
    Setting time =
        source
            .find("time")
            .orElseThrow(
                () ->
                    source.error(
                        source.name()
                            + " needs \"time\"; name the field that holds each event's time, as in"
                            + " time: ts, or use time: {clock: arrival}"));
    if (!time.isMapping()) {
      return ofField(time, TimeReader.ofAnySpelling(jobZone), jobZone, compiler);
    }
    Settings settings = time.settings().only("field", "format", "zone", "year", "clock");
    return settings.has("clock")
        ? readClock(settings, source.has("kafka"), jobZone)
        : readField(settings, jobZone, compiler);
  }

  /** Ends a source's description: "timed by ts". */
  public String describe() {
    if (field != null) {
      return "timed by " + field.field().name();
    }
    return clock == Clock.ARRIVAL ? "timed on arrival" : "timed by each record's timestamp";
  }

  private static TimeSetting readClock(Settings settings, boolean isKafka, ZoneId zone) {
    for (String key : new String[] {"field", "format", "zone", "year"}) {
      settings.refuse(key, "cannot go with clock, which reads no field; keep one of them");
    }
    Setting clock = settings.require("clock");
    if (clock.is("processing")) {
      throw clock.invalid("is a step's clock; for a source use clock: arrival");
    }
    if (clock.oneOf("arrival", "kafka").equals("arrival")) {
      return new TimeSetting(Clock.ARRIVAL, null, zone);
    }
    if (!isKafka) {
      throw clock.invalid("needs a kafka source; name a field, or use clock: arrival");
    }
    return new TimeSetting(Clock.KAFKA, null, zone);
  }

  private static TimeSetting readField(
      Settings settings, ZoneId jobZone, FormulaCompiler compiler) {
    Setting field = settings.require("field", "ts");
    ZoneId zone = settings.find("zone").map(Setting::zone).orElse(jobZone);
    Integer year = settings.find("year").map(y -> (int) y.wholeNumber(1_000, 9_999)).orElse(null);
    Optional<Setting> format = settings.find("format");
    if (format.isEmpty()) {
      return ofField(field, TimeReader.ofAnySpelling(zone, year), zone, compiler);
    }
    try {
      return ofField(field, TimeReader.ofFormat(format.get().text(), zone, year), zone, compiler);
    } catch (IllegalArgumentException e) {
      throw format.get().error(String.valueOf(e.getMessage()));
    }
  }

  private static TimeSetting ofField(
      Setting written, TimeReader reader, ZoneId zone, FormulaCompiler compiler) {
    List<Field> parts = written.list().stream().map(part -> Field.named(part.text())).toList();
    if (parts.isEmpty()) {
      throw written.invalid("is an empty list; name the time's fields, as in [date, clock]");
    }
    TimeField field =
        parts.size() == 1
            ? new TimeField(parts.get(0), reader, compiler.compile(parts.get(0).name(), zone))
            : new TimeField(Field.named(parts.toString()), reader, new JoinedFields(parts, zone));
    return new TimeSetting(Clock.FIELD, field, zone);
  }
}
