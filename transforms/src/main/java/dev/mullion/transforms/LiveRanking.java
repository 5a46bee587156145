package dev.mullion.transforms;

import dev.mullion.transforms.Leaderboard.Place;
import dev.mullion.transforms.Leaderboard.Scoring;
import dev.mullion.transforms.engine.KeyContext;
import dev.mullion.transforms.engine.KeyMachine;
import dev.mullion.transforms.engine.Operation;
import dev.mullion.transforms.event.Event;
import org.apache.beam.sdk.coders.Coder;

/**
 * Keeps the top n of entries that change.
 *
 * @param revises whether each change is reported, and not only the final top
 */
record LiveRanking<K, V>(int n, Scoring<V> scoring, boolean revises, Coder<Event<V>> eventCoder)
    implements Operation<K, V, Place<V>> {

  @Override
  public KeyMachine<V> newMachine(KeyContext<K, Place<V>> context) {
    return new LiveRankingMachine<>(this, context);
  }

  @Override
  public String describe() {
    return "leaderboard of " + n;
  }

  @Override
  public boolean takesOnArrival() {
    return revises;
  }
}
