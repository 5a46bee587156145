package dev.mullion.flink;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.apache.commons.lang3.function.FailableConsumer;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/**
 * Blocks of bytes that wait for a checkpoint. They move to a file once they are many, since nothing
 * may slow the input: the checkpoint's barrier is behind it.
 */
final class SpooledBlocks implements Closeable {
  private static final int MOST_HEAP_BYTES = 1 << 20;
  private static final int BUFFER_BYTES = 1 << 16;

  private final DeferredFileOutputStream spool;
  private final DataOutputStream out;
  private long blocks;

  SpooledBlocks(File folder) {
    spool =
        DeferredFileOutputStream.builder()
            .setThreshold(MOST_HEAP_BYTES)
            .setDirectory(folder)
            .setPrefix("mullion-held-")
            .get();
    out = new DataOutputStream(IOUtils.buffer(spool, BUFFER_BYTES));
  }

  /** A folder that Flink clears. */
  static File folderOf(StreamTask<?, ?> task) {
    return task.getEnvironment().getIOManager().getSpillingDirectories()[0];
  }

  /** Reads what {@link #writeTo} wrote, and no further. */
  static SpooledBlocks readFrom(DataInputStream state, File folder) throws IOException {
    SpooledBlocks read = new SpooledBlocks(folder);
    for (long left = state.readLong(); left > 0; left--) {
      read.add(blockOf(state));
    }
    read.seal();
    return read;
  }

  void add(byte[] block) throws IOException {
    out.writeInt(block.length);
    out.write(block);
    blocks++;
  }

  boolean isEmpty() {
    return blocks == 0;
  }

  /** Ends the adding. From now on the blocks can be read, any number of times. */
  void seal() throws IOException {
    out.close();
  }

  <E extends Exception> void forEach(FailableConsumer<byte[], E> action) throws IOException, E {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(spool.toInputStream(), BUFFER_BYTES))) {
      for (long i = 0; i < blocks; i++) {
        action.accept(blockOf(in));
      }
    }
  }

  /** Checkpoints hold this encoding. */
  void writeTo(DataOutputStream state) throws IOException {
    state.writeLong(blocks);
    try (InputStream in = spool.toInputStream()) {
      IOUtils.copy(in, state, BUFFER_BYTES);
    }
  }

  @Override
  public void close() throws IOException {
    spool.close();
    if (!spool.isInMemory()) {
      Files.deleteIfExists(spool.getPath());
    }
  }

  private static byte[] blockOf(DataInputStream in) throws IOException {
    return IOUtils.readFully(in, in.readInt());
  }
}
