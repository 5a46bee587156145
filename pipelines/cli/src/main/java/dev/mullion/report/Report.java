package dev.mullion.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.mullion.job.JobException;
import dev.mullion.plan.JobPlan;
import dev.mullion.plan.PlannedSource;
import dev.mullion.plan.Step;
import dev.mullion.planner.JobPipeline;
import dev.mullion.run.Listeners;
import dev.mullion.run.RunObserver;
import dev.mullion.run.Summary;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.beam.sdk.metrics.MetricResults;

/** {@code --report}: one self-contained page about a run, rewritten every few seconds. */
public final class Report implements RunObserver {
  private static final int MAX_STEPS = 12;
  private static final int SAMPLE_ROWS = 10;

  private final Path file;
  private final JobPlan plan;
  private final CellText cells;
  private final Html html = new Html();
  private final List<String> notes = new ArrayList<>();
  private final Listeners listeners = new Listeners();
  private final Map<String, Lateness> lateness = new LinkedHashMap<>();
  private final List<StepResults> results = new ArrayList<>();
  private final Sample late = new Sample(SAMPLE_ROWS);
  private final Sample rejected = new Sample(SAMPLE_ROWS);
  private Instant nextRefresh = Instant.MIN;

  public Report(Path file, JobPlan plan) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new JobException(
          "--report replaces its file again and again, so it cannot be the folder, device or pipe %s; name a file, such as report.html"
              .formatted(file));
    }

    // Through any link, which would otherwise itself be replaced.
    this.file = Files.exists(file) ? file.toRealPath() : file;
    this.plan = plan;
    this.cells = new CellText(plan.zone(), plan.redactor());
  }

  @Override
  public List<Path> outputs() {
    return List.of(file);
  }

  @Override
  public void attach(JobPipeline pipeline, boolean onCluster) throws IOException {
    // A report that cannot be written should fail the run now, not after its work is done.
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.delete(Files.createFile(draft()));
    if (onCluster) {
      notes.add("The rows of a job on a cluster stay there, so this report has only their counts.");
      return;
    }
    JobPlan checked = pipeline.plan();
    for (PlannedSource source : checked.sources()) {
      if (source.source().lag().isPresent()
          && source.source().timing().kind() != Timing.Kind.BATCH) {
        var spread =
            new Lateness(source.disorderAt().apply(source.source().lag().get().toMillis()));
        lateness.put(source.name(), spread);
        listen(pipeline, source.name(), spread);
      }
    }
    List<Step> shown =
        checked.steps().stream().filter(step -> StepResults.areShown(step, checked)).toList();
    if (shown.size() > MAX_STEPS) {
      notes.add(
          "Results are shown for the last %s of %s steps.".formatted(MAX_STEPS, shown.size()));
    }
    List<Step> last = shown.subList(Math.max(0, shown.size() - MAX_STEPS), shown.size());
    ChartedFields charted = new ChartedFields(checked, last);
    for (Step step : last) {
      var ofStep = new StepResults(step, charted.of(step), checked);
      results.add(ofStep);
      listen(pipeline, step.name(), ofStep);
    }
    listen(pipeline, JobPlan.LATE, late);
    listen(pipeline, JobPlan.REJECTED, rejected);
  }

  private void listen(JobPipeline pipeline, String stream, Gatherer gatherer) {
    listeners.add(stream + ".report", pipeline.stream(stream).finals().batches(), gatherer::add);
  }

  @Override
  public void progress(Summary summary, MetricResults metrics) throws IOException {
    if (Instant.now().isAfter(nextRefresh)) {
      nextRefresh = Instant.now().plusSeconds(Html.REFRESH_SECONDS - 1);
      write("running", true, summary);
    }
  }

  @Override
  public void ended(Ending ending, Summary summary, Duration elapsed) throws IOException {
    listeners.close();
    if (ending != Ending.DONE) {
      notes.add(
          "The run did not reach its end, so the counts may not add up and results may be missing.");
    }
    write(ending.name().toLowerCase(Locale.ROOT), false, summary);
  }

  private void write(String status, boolean running, Summary summary) throws IOException {
    ZoneId zone = plan.zone().normalized();
    var page =
        new ReportPage(
            cells.of(plan.name()),
            status,
            running,
            cells.of(Instant.now().truncatedTo(ChronoUnit.SECONDS)),
            notes,
            zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId(),
            Accounts.of(summary, cells),
            results.stream().map(ofStep -> ofStep.digest(cells)).toList(),
            lateness.entrySet().stream().map(it -> it.getValue().digest(it.getKey())).toList(),
            late.digest(cells),
            rejected.digest(cells));

    // Moved into place, so that a browser that reloads never sees half a page.
    Path draft = draft();
    try {
      Files.write(draft, html.render(page).getBytes(UTF_8));
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private Path draft() {
    return file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID());
  }
}
