package dev.mullion.sink.outbox;

/**
 * The blocks that one worker staged between two checkpoints.
 *
 * @param lane names the run, the sink and the worker. A lane's parcels are published in order.
 * @param place the {@link Outlet#place} for which they were staged
 * @param stamp the first checkpoint that has them
 */
public record Parcel(String lane, String place, Stamp stamp, Blocks blocks) {
  /** Blocks that may be too many for the heap. */
  public interface Blocks {
    /** Gives the same blocks, in the same order, each time. */
    void forEach(Action action) throws Exception;
  }

  /** What is done with a block. */
  public interface Action {
    void accept(byte[] block) throws Exception;
  }
}
