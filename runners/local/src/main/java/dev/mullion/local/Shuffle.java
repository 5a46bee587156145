package dev.mullion.local;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.WindowedValue;
import org.apache.beam.sdk.values.WindowedValues;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * In a batch, the blocks that wait for one stateful step, by shard. Once the heap has no room, each
 * further block goes straight to one file, so that the collector never has to move it. Threads may
 * share a shuffle.
 */
final class Shuffle implements LocalOperator, Closeable {
  /** Where a block lies in the file. */
  private record Extent(long start, int length) {}

  private final Map<Integer, Blocks> shards = new ConcurrentHashMap<>();
  private final Spill spill;
  private final AtomicLong room;
  private final AtomicLong fileSize = new AtomicLong();
  private @Nullable FileChannel file;

  /** Takes {@code room}, the bytes of heap that are left for the blocks of all steps. */
  Shuffle(Spill spill, AtomicLong room) {
    this.spill = spill;
    this.room = room;
  }

  @Override
  public void accept(WindowedValue<?> element) {
    KV<?, ?> block = (KV<?, ?>) element.getValue();
    shards
        .computeIfAbsent((Integer) requireNonNull(block.getKey()), Blocks::new)
        .add((byte[]) requireNonNull(block.getValue()));
  }

  /** The largest first, so that the threads finish together. */
  List<Blocks> shards() {
    return shards.values().stream()
        .sorted(Comparator.comparingLong(blocks -> -blocks.bytes))
        .toList();
  }

  long bytes() {
    return shards.values().stream().mapToLong(blocks -> blocks.bytes).sum();
  }

  private synchronized FileChannel file() throws IOException {
    if (file == null) {
      file = FileChannel.open(spill.newFile(), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    }
    return file;
  }

  @Override
  public synchronized void close() {
    IOUtils.closeQuietly(file);
  }

  /** One shard's blocks, in the order in which they came. */
  final class Blocks {
    private final int shard;
    private final Deque<byte[]> held = new ArrayDeque<>();
    private final List<Extent> spilled = new ArrayList<>();
    private long bytes;

    private Blocks(int shard) {
      this.shard = shard;
    }

    private synchronized void add(byte[] block) {
      bytes += block.length;
      if (spilled.isEmpty() && room.get() >= block.length) {
        room.addAndGet(-block.length);
        held.add(block);
        return;
      }
      long start = fileSize.getAndAdd(block.length);
      try {
        for (ByteBuffer rest = ByteBuffer.wrap(block); rest.hasRemaining(); ) {
          file().write(rest, start + rest.position());
        }
      } catch (IOException e) {
        throw spill.failure(e);
      }
      spilled.add(new Extent(start, block.length));
    }

    /** Gives them all to {@code step}, once every sender has finished. */
    void drainInto(LocalOperator step) {
      for (byte[] block = held.poll(); block != null; block = held.poll()) {
        room.addAndGet(block.length);
        step.accept(element(block));
      }
      spilled.forEach(extent -> step.accept(element(read(extent))));
    }

    private byte[] read(Extent extent) {
      ByteBuffer block = ByteBuffer.allocate(extent.length);
      try {
        while (block.hasRemaining()) {
          if (file().read(block, extent.start + block.position()) < 0) {
            throw new EOFException("a temporary file has become shorter");
          }
        }
      } catch (IOException e) {
        throw spill.failure(e);
      }
      return block.array();
    }

    private WindowedValue<?> element(byte[] block) {
      return WindowedValues.valueInGlobalWindow(KV.of(shard, block));
    }
  }
}
