package dev.mullion.step;

import dev.mullion.aggregate.Aggregated;
import dev.mullion.aggregate.Compute;
import dev.mullion.aggregate.Inputs;
import dev.mullion.aggregate.KindsCarry;
import dev.mullion.expr.Expression;
import dev.mullion.expr.FieldTypes;
import dev.mullion.expr.Type;
import dev.mullion.flow.Coverage;
import dev.mullion.flow.Explanation;
import dev.mullion.flow.Fields;
import dev.mullion.flow.Flow;
import dev.mullion.flow.Shape;
import dev.mullion.job.Setting;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Feed.Panes;
import dev.mullion.step.WindowSettings.WindowType;
import dev.mullion.transforms.BatchResults;
import dev.mullion.transforms.PerKey;
import dev.mullion.transforms.WindowResult;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;

/** {@code window}: aggregates each key's events by window. */
final class WindowStep implements Operation {
  private static final Pattern ADDITIVE = Pattern.compile("(?i)\\s*(count|sum)\\s*\\([^/]*");
  private static final BigDecimal LONGEST_GAP_SECONDS = BigDecimal.valueOf(315_360_000_000L);

  private final StepSettings step;
  private final WindowSettings window;
  private final KeyFields key;
  private final Compute compute;
  private final Shape shape;

  WindowStep(StepSettings step) {
    this.step = step;
    window = new WindowSettings(step);
    List<String> closing = WindowRows.closingFields(window.type() == WindowType.COUNT, hasPanes());
    key = step.keyBeside(concat(WindowRows.BOUNDS, closing));
    List<String> opening = concat(key.names(), WindowRows.BOUNDS);
    compute = step.compute(key, concat(opening, closing));

    List<String> additive =
        step.all().require("compute").settings().entries().values().stream()
            .filter(computed -> ADDITIVE.matcher(computed.text()).matches())
            .map(Setting::name)
            .toList();
    Map<String, Type> types = new LinkedHashMap<>(step.keySetting().types());
    WindowRows.BOUNDS.forEach(bound -> types.put(bound, Type.TIME));
    types.putAll(compute.types());
    closing.forEach(field -> types.put(field, WindowRows.typeOfClosing(field)));
    shape =
        new Shape(
            Fields.exactly(
                step.name(), List.copyOf(types.keySet()), FieldTypes.UNKNOWN.with(types)),
            key.names(),
            step.input().timing(),
            window.panes(),
            new Shape.Windows(
                step.name(), window.type() == WindowType.SESSION, window.overlaps(), additive),
            false);
  }

  private boolean hasPanes() {
    return window.panes() != Panes.SINGLE;
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public Meaning meaning() {
    return new WindowMeaning(step, window).meaning().with("compute", compute);
  }

  @Override
  public Coverage coverage(long from, Coverage carried) {
    return new WindowCoverage(step.name(), window, from).coverage();
  }

  @Override
  public Flow build(Wiring wiring) {
    Expression gapSeconds = window.gapSeconds();
    BatchResults<Key, ?, WindowResult<Aggregated>> results =
        gapSeconds == null ? aggregate(wiring) : aggregateWithGaps(wiring, gapSeconds);
    WindowRows rows =
        new WindowRows(
            step.name(),
            Layout.of(shape.fields().known()),
            compute,
            window.type() == WindowType.COUNT ? window.window().require("size").count() : null,
            hasPanes(),
            wiring.origins());
    return hasPanes() ? wiring.revisedRows(results, rows) : wiring.rows(results, rows);
  }

  private BatchResults<Key, Keyed<Inputs>, WindowResult<Aggregated>> aggregate(Wiring wiring) {
    return wiring.stateful(
        wiring.keyed(key, Inputs.coder(), compute::inputsOf, false),
        keyed -> keyed,
        keepingKinds(
            window.aggregate().perKeyOverEvents(compute.<Keyed<Inputs>>combineFn(Keyed::value))),
        Wiring.label(key, compute));
  }

  private BatchResults<Key, Keyed<KV<Inputs, Long>>, WindowResult<Aggregated>> aggregateWithGaps(
      Wiring wiring, Expression gapSeconds) {
    Compute aggregates = compute;
    return wiring.stateful(
        wiring.keyed(
            key,
            KvCoder.of(Inputs.coder(), VarLongCoder.of()),
            row -> KV.of(aggregates.inputsOf(row), gapMillis(gapSeconds, row)),
            false),
        keyed -> keyed,
        keepingKinds(
            window
                .aggregate()
                .perKeyOverEvents(
                    keyed -> Duration.millis(keyed.value().getValue()),
                    compute.<Keyed<KV<Inputs, Long>>>combineFn(keyed -> keyed.value().getKey()))),
        Wiring.label(key, compute));
  }

  /** A filled window, or a discarding pane with nothing new, is a result of no events. */
  private <V> PerKey<Key, V, WindowResult<Aggregated>> keepingKinds(
      PerKey<Key, V, WindowResult<Aggregated>> windows) {
    boolean mayBeEmpty = window.fills() || window.panes() == Panes.DISCARDING;
    return mayBeEmpty ? new KindsCarry().across(windows) : windows;
  }

  private static long gapMillis(Expression gapSeconds, Row row) {
    BigDecimal seconds = gapSeconds.number(row);
    if (seconds == null || seconds.signum() <= 0 || seconds.compareTo(LONGEST_GAP_SECONDS) > 0) {
      throw new BadValueException(
          gapSeconds.text(),
          seconds,
          "is not a session's gap: that is above 0 seconds and at most 10,000 years");
    }
    return seconds.movePointRight(3).setScale(0, RoundingMode.CEILING).longValueExact();
  }

  @Override
  public List<Row> preview(Row row) {
    Expression gapSeconds = window.gapSeconds();
    if (gapSeconds != null) {
      gapMillis(gapSeconds, row);
    }
    compute.inputsOf(row);
    return List.of(row);
  }

  @Override
  public long lateFrom(long time) {
    return window.lateFrom(time);
  }

  @Override
  public void explain(Explanation out) {
    new WindowWords(step, window, key, compute).say(out);
  }
}
