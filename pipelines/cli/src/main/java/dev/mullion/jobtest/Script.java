package dev.mullion.jobtest;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.job.Spelling;
import dev.mullion.jobfile.JobFile;
import dev.mullion.plan.JobPlan;
import dev.mullion.source.Source;
import dev.mullion.source.SourceContext;
import dev.mullion.transforms.event.Event;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.testing.TestStream;
import org.joda.time.Duration;

/**
 * Turns a test's moves into the actions of TestStreams, one for each source and one for the clock.
 */
final class Script {
  /** What a move can do. */
  static final List<String> ACTIONS = List.of("send", "watermark", "wait", "clock", "end");

  private final JobFile job;
  private final Timeline timeline = new Timeline();
  private final Timeline.Track<Integer> control =
      timeline.addTrack(VarIntCoder.of(), script -> script.addElements(0));
  private final Map<String, ScriptedSource> sources = new LinkedHashMap<>();

  private WallClock clock = WallClock.UNSET;

  /** Where the runner's own clock stands, which begins at the start of time. */
  private long runnerClock = Event.MIN_TIME;

  private int moves;
  private boolean ended;

  Script(JobFile job) {
    this.job = job;
  }

  /** The scripted source for a real one, which has touched nothing and alone knows its timing. */
  Source standIn(Source real, Settings settings, SourceContext context) {
    ScriptedSource source = new ScriptedSource(settings, context, real.timing(), timeline);
    sources.put(context.name(), source);
    return source;
  }

  /**
   * A replay's events wait for the watermark to pass the one they saw, so that racing workers get
   * one answer. Nothing races in a test, where that would only put a correction off to a later
   * move. The runner's watermark gives the same rows at once, except in a step with several inputs,
   * where it is the lowest of theirs. Call this before the first move.
   */
  void begin(JobPlan plan) {
    if (plan.steps().stream().allMatch(step -> step.inputs().size() == 1)) {
      sources.values().forEach(ScriptedSource::leaveJudgingToTheRunner);
    }
  }

  /** Adds a move, given the one setting that says what it does. */
  void add(Setting action) {
    if (ended) {
      throw action.error("nothing can follow end; put this move before it, or in another test");
    }
    mark(moves++);
    if (moves == 1 && !action.name().equals("clock")) {
      setClock(clock);
    }
    switch (action.name()) {
      case "send" ->
          bySource(
              action, "[{name: value}]", (source, events) -> source.send(events.list(), clock));
      case "watermark" -> bySource(action, "TIME", ScriptedSource::moveWatermark);
      case "wait" ->
          setClock(
              new WallClock(clock.now() + action.positiveDuration().toMillis(), clock.isSet()));
      case "clock" -> setClock(new WallClock(readClock(action), /* isSet= */ true));
      default -> end(action);
    }
  }

  /** Each move's index, just before it. Call it once, before the sources are read. */
  TestStream<Integer> finish() {
    if (!ended) {
      // Every TestStream ends, and what that flushes out belongs to no move.
      mark(moves);
    }
    return control.finish();
  }

  private void mark(int index) {
    timeline.tick(control, script -> script.addElements(index));
  }

  private void end(Setting action) {
    if (!action.flag()) {
      throw action.invalid("does nothing; make it true, or remove the move");
    }
    ended = true;
  }

  private long readClock(Setting action) {
    long time = action.instant(job.zone()).toEpochMilli();
    if (time < runnerClock) {
      throw action.invalid(
          "would move it back from "
              + Instant.ofEpochMilli(runnerClock)
              + "; to start earlier, make clock the first move");
    }
    return time;
  }

  private void setClock(WallClock later) {
    clock = later;
    Duration step = Duration.millis(later.now() - runnerClock);
    runnerClock = later.now();
    if (step.getMillis() > 0) {
      timeline.tick(control, script -> script.advanceProcessingTime(step));
    }
    sources.values().forEach(source -> source.clockMoved(later));
  }

  /** The value is a mapping by source or, if the job has only one, may be that source's value. */
  private void bySource(Setting action, String example, BiConsumer<ScriptedSource, Setting> apply) {
    if (!action.isMapping()) {
      if (sources.size() > 1) {
        throw action.error(
            "the job has several sources, so say which, as in %s: {%s: %s}"
                .formatted(action.name(), sources.keySet().iterator().next(), example));
      }
      apply.accept(sources.values().iterator().next(), action);
      return;
    }
    for (Setting entry : action.settings().entries().values()) {
      ScriptedSource source = sources.get(entry.name());
      if (source == null) {
        throw entry.error(
            "\"%s\" is not a source; %s%s"
                .formatted(
                    entry.name(),
                    Spelling.suggest(entry.name(), sources.keySet()),
                    action.name().equals("send")
                        ? " (events go in a list, even if there is one)"
                        : ""));
      }
      apply.accept(source, entry);
    }
  }
}
