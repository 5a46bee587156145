package dev.mullion.explain;

import dev.mullion.explain.Explanation.Topic;
import dev.mullion.job.Span;
import dev.mullion.plan.AlertOperation;
import dev.mullion.plan.DedupeOperation;
import dev.mullion.plan.JoinOperation;
import dev.mullion.plan.LookupOperation;
import dev.mullion.plan.MatchOperation;
import dev.mullion.plan.NamedValue;
import dev.mullion.plan.RunningOperation;
import dev.mullion.plan.SilenceOperation;
import dev.mullion.plan.Step;
import dev.mullion.plan.StepOperation;
import dev.mullion.plan.TopOperation;
import dev.mullion.plan.TrailingOperation;
import dev.mullion.plan.UnansweredOperation;
import dev.mullion.plan.WindowOperation;
import java.time.Duration;
import java.util.List;

/** Says in plain words what a step does. It chooses by the kind, and words the smallest itself. */
final class StepExplainer {
  private final Step step;
  private final Explanation out = new Explanation();

  private StepExplainer(Step step) {
    this.step = step;
  }

  static Explanation explain(Step step) {
    StepExplainer explainer = new StepExplainer(step);
    explainer.sayInput();
    explainer.sayOperation(step.operation());
    if (step.having() != null) {
      explainer.out.say(
          Topic.DOES, "Passes on only the results where " + step.textOf(step.having()) + ".");
    }
    return explainer.out;
  }

  private void sayInput() {
    if (step.where() != null) {
      out.say(Topic.KEEPS, "Only rows where " + step.textOf(step.where()) + ".");
    }
    if (step.from().size() > 1) {
      out.say(
          Topic.DOES,
          "Reads the rows of %s as one stream, matched by field name.%s"
              .formatted(
                  Sentences.list(step.from()),
                  step.input().isBatch() ? "" : " Its watermark is the lowest of theirs."));
    }
    if (step.key().formulas() != null) {
      out.say(Topic.DOES, "Works out each row's key as " + step.key().formulas() + ".");
    }
    if (step.inProcessingTime()) {
      out.say(
          Topic.DOES, "Times each event by the wall clock as it arrives, so two runs may differ.");
    }
  }

  private void sayOperation(StepOperation operation) {
    if (operation instanceof WindowOperation window) {
      new WindowExplainer(step, window, out).say();
    } else if (operation instanceof TrailingOperation trailing) {
      new PerEventExplainer(step, out).say(trailing);
    } else if (operation instanceof RunningOperation running) {
      new PerEventExplainer(step, out).say(running);
    } else if (operation instanceof TopOperation top) {
      TopExplainer.say(step, top, out);
    } else if (operation instanceof JoinOperation join) {
      JoinExplainer.say(step, join, out);
    } else if (operation instanceof MatchOperation match) {
      MatchExplainer.say(step, match, out);
    } else if (operation instanceof AlertOperation alert) {
      AlertExplainer.say(step, alert, out);
    } else if (operation instanceof DedupeOperation dedupe) {
      say(dedupe);
    } else if (operation instanceof SilenceOperation silence) {
      say(silence);
    } else if (operation instanceof UnansweredOperation unanswered) {
      say(unanswered);
    } else if (operation instanceof LookupOperation lookup) {
      say(lookup);
    } else if (operation instanceof StepOperation.SetFields set) {
      out.say(
          Topic.DOES,
          "Sets " + Sentences.list(NamedValue.namesOf(set.fields())) + " in each row, at once.");
    } else if (operation instanceof StepOperation.SelectFields select) {
      List<String> fields =
          select.fields().stream()
              .map(it -> it.expression() == null ? it.name() : step.textOf(it.expression()))
              .toList();
      out.say(Topic.DOES, "Keeps only " + Sentences.list(fields) + " of each row.");
    } else if (operation instanceof StepOperation.Explode explode) {
      out.say(
          Topic.DOES,
          "Makes one row for each item of %s, with the item in %s. An empty list makes none."
              .formatted(step.textOf(explode.list()), explode.field()));
    } else if (operation instanceof StepOperation.PassOn) {
      out.say(Topic.DOES, "Passes each row on at once, unchanged.");
    } else {
      throw new IllegalArgumentException("nothing explains " + operation);
    }
  }

  private void say(DedupeOperation dedupe) {
    String span = Span.format(dedupe.within());
    out.say(
        Topic.DOES,
        "Keeps an event unless it is less than %s after the last one kept, %s."
            .formatted(span, Sentences.forEach(step.key())));
    out.say(Topic.FIRES, "A kept event comes out " + Sentences.once(step.input(), "it") + ".");
    out.say(Topic.STATE, "One time for each key kept in the last " + span + ".");
    Sentences.sayLateIfBehind(out, step.input());
  }

  private void say(SilenceOperation silence) {
    String wait = Span.format(silence.after());
    out.say(
        Topic.DOES, "Reports each silence of " + wait + ", " + Sentences.forEach(step.key()) + ".");
    out.say(
        Topic.FIRES,
        "Once for each silence, %s."
            .formatted(Sentences.once(step.input(), wait + " after the key's last event")));
    out.say(
        Topic.STATE, "Two times and the last event for each key seen in the last " + wait + ".");
    Sentences.sayLateIfBehind(out, step.input());
  }

  private void say(UnansweredOperation unanswered) {
    String wait = Span.format(unanswered.after());
    out.say(
        Topic.DOES,
        "Reports each event where %s that no event where %s follows within %s, %s."
            .formatted(
                step.textOf(unanswered.start()),
                step.textOf(unanswered.end()),
                wait,
                Sentences.forEach(step.key())));
    out.say(
        Topic.FIRES,
        "Once for each such start, " + Sentences.once(step.input(), wait + " after it") + ".");
    out.say(Topic.STATE, "The starts of the last " + wait + " that are still waiting.");
    Sentences.sayLateIfBehind(out, step.input());
  }

  private void say(LookupOperation lookup) {
    out.say(
        Topic.DOES,
        "Adds, at once, the row of %s whose %s equals its %s, as %sFIELD. No match gives nulls."
            .formatted(
                lookup.description(),
                Sentences.list(lookup.tableKey().names()),
                Sentences.list(step.key().names()),
                lookup.prefix()));
    Duration refresh = lookup.refresh();
    out.say(
        Topic.STATE,
        "The whole table, in each worker's memory, %s."
            .formatted(refresh == null ? "read once" : "read again every " + Span.format(refresh)));
  }
}
