package dev.mullion.jobtest;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.testing.TestStream;

/**
 * Keeps several {@link TestStream}s in step, so that each source has a watermark of its own.
 *
 * <p>Whenever the pipeline has nothing left to do, the DirectRunner takes one action from every
 * TestStream. So at each tick one track acts, and the others do something harmless.
 */
final class Timeline {
  private final List<Track<?>> tracks = new ArrayList<>();

  /** One TestStream. */
  static final class Track<T> {
    private final UnaryOperator<TestStream.Builder<T>> nothing;
    private TestStream.Builder<T> script;

    private Track(Coder<T> coder, UnaryOperator<TestStream.Builder<T>> nothing) {
      this.script = TestStream.create(coder);
      this.nothing = nothing;
    }

    /** The stream, which ends on the tick after the timeline's last. */
    TestStream<T> finish() {
      return script.advanceWatermarkToInfinity();
    }

    private void act(UnaryOperator<TestStream.Builder<T>> action) {
      script = action.apply(script);
    }

    private void rest() {
      act(nothing);
    }
  }

  /** Adds a track, before the first tick. {@code nothing} must add one action, with no effect. */
  <T> Track<T> addTrack(Coder<T> coder, UnaryOperator<TestStream.Builder<T>> nothing) {
    Track<T> track = new Track<>(coder, nothing);
    tracks.add(track);
    return track;
  }

  /** {@code action} must add one action to {@code actor}'s script. */
  <T> void tick(Track<T> actor, UnaryOperator<TestStream.Builder<T>> action) {
    actor.act(action);
    tracks.stream().filter(track -> !track.equals(actor)).forEach(Track::rest);
  }
}
