package dev.mullion.planner;

import dev.mullion.flow.Count;
import dev.mullion.flow.Origins;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Json;
import dev.mullion.row.Rejected;
import dev.mullion.step.Stage;
import dev.mullion.transforms.event.Event;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.TupleTag;

/** Runs a {@link Stage} over each batch, and accounts for every event of it. */
final class StageFn<I, O> extends DoFn<List<Event<I>>, List<Event<O>>> {
  static final TupleTag<Rejected> REJECTED = new TupleTag<>("rejected");

  /** Which part of a step a stage is, and so what it counts. */
  enum Role {
    /** All of a stateless step. */
    WHOLE,
    /** What comes before the library's transform, which counts the events that it gets. */
    INPUT,
    /** What turns the library's results into rows, and filters those. */
    RESULTS,
    /** A stage whose twin, on the flow's other mode, does the counting and rejecting. */
    TWIN
  }

  private final String step;
  private final Role role;
  private final Stage<I, O> stage;
  private final Origins origins;
  private final ZoneId zone;

  StageFn(String step, Role role, Stage<I, O> stage, Origins origins, ZoneId zone) {
    this.step = step;
    this.role = role;
    this.stage = stage;
    this.origins = origins;
    this.zone = zone;
  }

  @ProcessElement
  public void process(ProcessContext context) {
    List<Event<I>> batch = context.element();
    List<Event<O>> out = new ArrayList<>(batch.size());
    int filtered = 0;
    int rejected = 0;
    int passedOn = 0;
    int results = 0;
    Stage.Prepared<O> prepared = stage.prepare(batch);
    for (int i = 0; i < batch.size(); i++) {
      try {
        int before = out.size();
        Stage.Outcome outcome = prepared.map(i, out);
        switch (outcome != null ? outcome : stage.map(batch.get(i), out)) {
          case USED -> results += out.size() - before;
          case FILTERED -> filtered++;
          case PASSED_ON -> passedOn++;
        }
      } catch (BadValueException e) {
        rejected++;
        Event<I> event = batch.get(i);
        String raw = Json.text(stage.reject(event, out), zone);
        if (role != Role.TWIN) {
          String message = "in step " + step + ", " + e.getMessage();
          String origin = origins.describe(event.position());
          String id = origins.identify(event.position());
          context.output(
              REJECTED, new Rejected(Rejected.Reason.BAD_VALUE, message, origin, raw, id));
        }
      }
    }
    count(batch.size() - passedOn, filtered, rejected, results);
    if (!out.isEmpty()) {
      context.output(out);
    }
  }

  private void count(int read, int filtered, int rejected, int results) {
    if (role == Role.WHOLE || role == Role.INPUT) {
      Count.READ.add(step, read);
      Count.FILTERED.add(step, filtered);
      Count.REJECTED.add(step, rejected);
    }
    if (role == Role.WHOLE) {
      Count.USED.add(step, read - filtered - rejected);
      Count.RESULTS.add(step, results);
    }
    if (role == Role.RESULTS) {
      Count.FILTERED_RESULTS.add(step, filtered);
      Count.REJECTED_RESULTS.add(step, rejected);
    }
  }
}
