package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.job.Span;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSink;
import dev.mullion.plan.PlannedSource;
import dev.mullion.plan.Step;
import dev.mullion.source.Source;
import dev.mullion.transforms.event.Timing;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.WordUtils;

/** Lays out what a job's sources and steps say of themselves, and where their rows go. */
public final class Explainer {
  private static final int WIDTH = 100;
  private static final String TOPIC = "  %-9s";
  private static final String ONCE = " (exactly once, as each checkpoint completes)";

  private final JobPlan plan;
  private final StringBuilder text = new StringBuilder();

  private Explainer(JobPlan plan) {
    this.plan = plan;
  }

  public static String explain(JobPlan plan) {
    Explainer explainer = new Explainer(plan);
    plan.sources().forEach(explainer::source);
    plan.steps().forEach(explainer::step);
    explainer.rejected();
    return explainer.text.toString();
  }

  private void source(PlannedSource planned) {
    Source source = planned.source();
    text.append("Source ").append(planned.name()).append('\n');
    line("Reads", source.describe() + ".");
    line("Order", order(source));
    destinations(planned.name());
  }

  private static String order(Source source) {
    String lag =
        source
            .lag()
            .map(
                length ->
                    " The watermark stays "
                        + Span.format(length)
                        + " behind the newest trusted time.")
            .orElse("");
    return switch (source.timing().kind()) {
      case BATCH -> "A batch: its rows count in any order, and none is late.";
      case REPLAY -> "A replay in row order, with the same result every time." + lag;
      case FINITE -> "A stream that ends." + lag;
      case LIVE -> "A live stream, read until the job is stopped." + lag;
    };
  }

  private void step(Step step) {
    text.append("Step ")
        .append(step.name())
        .append(", from ")
        .append(Sentences.list(step.from()))
        .append('\n');
    Topic previous = null;
    for (Explanation.Line line : StepExplainer.explain(step).lines()) {
      String topic = WordUtils.capitalize(line.topic().name().toLowerCase(Locale.ROOT));
      line(line.topic() == previous ? "" : topic, line.text() + lateRows(step, line));
      previous = line.topic();
    }
    if (step.isStateful() && plan.shards().isPresent()) {
      line(
          "Shards",
          "Its keys are hashed into %d, so at most that many of Flink's slots share its work."
              .formatted(plan.shards().getAsInt()));
    }
    destinations(step.name());
  }

  private String lateRows(Step step, Explanation.Line line) {
    Timing timing = step.shape().timing();
    if (line.topic() != Topic.LATE
        || timing.kind() == Timing.Kind.BATCH
        || timing.clock() == Timing.Clock.WALL) {
      return "";
    }
    List<String> sinks = sinksOf(JobPlan.lateOf(step.name()), JobPlan.LATE);
    return sinks.isEmpty()
        ? " No sink reads late events, so they are printed to stderr."
        : " Late events go to " + String.join(" and ", sinks) + ".";
  }

  private void destinations(String name) {
    List<String> sinks = sinksOf(name);
    if (!sinks.isEmpty()) {
      line("Goes to", String.join(" and ", sinks) + ".");
    } else if (!plan.feedsAStep(name)) {
      line("Warning", "No step or sink reads its rows.");
    }
    text.append('\n');
  }

  private void rejected() {
    List<String> sinks = sinksOf(JobPlan.REJECTED);
    text.append("Rejected rows\n");
    if (!sinks.isEmpty()) {
      line("Go to", String.join(" and ", sinks) + ".");
    } else if (plan.kind() == Timing.Kind.LIVE) {
      line("Go to", "stderr, since no sink reads rejected; the job goes on.");
    } else {
      line("Go to", "no sink, so the first one fails the run and leaves earlier output as it was.");
    }
  }

  private List<String> sinksOf(String... streams) {
    return plan.sinks().stream()
        .filter(sink -> List.of(streams).contains(sink.from()))
        .map(PlannedSink::sink)
        .map(sink -> sink.describe() + (sink.isExactlyOnce() ? ONCE : ""))
        .toList();
  }

  private void line(String topic, String sentences) {
    String indent = TOPIC.formatted("");
    text.append(TOPIC.formatted(topic))
        .append(WordUtils.wrap(sentences, WIDTH - indent.length(), "\n" + indent, false))
        .append('\n');
  }
}
