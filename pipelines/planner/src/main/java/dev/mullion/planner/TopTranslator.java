package dev.mullion.planner;

import dev.mullion.flow.Count;
import dev.mullion.flow.MapBatches;
import dev.mullion.plan.Step;
import dev.mullion.plan.TopOperation;
import dev.mullion.planner.StageFn.Role;
import dev.mullion.row.Extension;
import dev.mullion.row.Key;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.sink.ResultCoder;
import dev.mullion.step.BoardEntry;
import dev.mullion.step.BoardRows;
import dev.mullion.step.BoardStage;
import dev.mullion.step.Keyed;
import dev.mullion.step.OutputMode;
import dev.mullion.step.Scores;
import dev.mullion.step.TopStep;
import dev.mullion.transforms.Leaderboard;
import dev.mullion.transforms.TopRanks;
import dev.mullion.transforms.event.EventStream;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.transforms.SerializableComparator;
import org.apache.beam.sdk.transforms.SerializableFunction;

/** Builds {@code top}. */
final class TopTranslator {
  private static final Comparator<BigDecimal> ORDER =
      Comparator.nullsFirst(Comparator.naturalOrder());

  private TopTranslator() {}

  static Flow translate(StepBuilder builder, TopOperation top) {
    Scores scores = new Scores(top.by(), top.bare());
    // A step that began in format 1 has seen no panes, and holds final rows.
    boolean beganInFormat1 =
        builder.plan().history().stepsKeyedAsWritten().contains(builder.step().name());
    if (top.live() && !beganInFormat1) {
      return rankPanes(builder, top, scores);
    }
    if (!top.bare()) {
      return rankFinals(builder, top, Scores.coder(), scores::of, scores::compare);
    }
    return rankFinals(
        builder,
        top,
        TopStep.scoreCoder(),
        row -> Optional.ofNullable(scores.bareOf(row)),
        (a, b) -> ORDER.compare(a.orElse(null), b.orElse(null)));
  }

  private static <S> Flow rankFinals(
      StepBuilder builder,
      TopOperation top,
      Coder<S> coder,
      SerializableFunction<Row, S> scoreOf,
      SerializableComparator<S> order) {
    Extension rank = new Extension(List.of(TopOperation.RANK));
    return builder.rows(
        builder.stateful(
            builder.keyed(top.rankedWithin(), coder, scoreOf, true),
            TopRanks.upTo(top.n())
                .<Key, Keyed<S>>perKey((a, b) -> order.compare(a.value(), b.value()))),
        result -> {
          var ranked = result.value().getValue();
          return rank.apply(
              ranked.getKey().row(), new Object[] {BigDecimal.valueOf(ranked.getValue())});
        });
  }

  private static Flow rankPanes(StepBuilder builder, TopOperation top, Scores scores) {
    Step step = builder.step();
    String name = step.name();
    Coder<Keyed<BoardEntry>> coder = Keyed.coder(BoardEntry.coder());
    var stage =
        new BoardStage(
            step.where(),
            top.rankedWithin().fields().byValue(),
            scores,
            builder.origins().idsOf(name),
            step.eventTime());
    // The library counts each withdrawal as used, so it must also count as having come in.
    MapBatches<Keyed<BoardEntry>, Keyed<BoardEntry>> countWithdrawals =
        MapBatches.into(
            coder,
            batch -> {
              Count.READ.add(
                  name, batch.stream().filter(it -> it.value().value().withdraws()).count());
              return batch;
            });
    var results =
        builder.stateful(
            builder
                .stage(name + ".input", panesOf(builder), Role.INPUT, stage, coder)
                .apply(name + ".withdrawals", countWithdrawals),
            Leaderboard.upTo(top.n())
                .<Key, Keyed<BoardEntry>>perKey(new BoardEntry.EntryScoring(scores)));
    return builder.bothModes(
        Role.RESULTS,
        role -> builder.rows(results.finals(), OutputMode.finals(), role, new BoardRows(false)),
        role -> builder.rows(results.panes(), OutputMode.panes(), role, new BoardRows(true)));
  }

  /** A {@code top} before this one has no panes if it began in format 1. */
  private static EventStream<Result> panesOf(StepBuilder builder) {
    Flow input = builder.input();
    return input.isRevised()
        ? input.panes()
        : input
            .finals()
            .apply(
                builder.step().name() + ".once",
                MapBatches.<Row, Result>eachInto(
                    ResultCoder.of(), event -> event.withValue(Result.of(event.value()))));
  }
}
