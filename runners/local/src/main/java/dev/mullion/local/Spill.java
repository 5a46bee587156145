package dev.mullion.local;

import dev.mullion.job.RunException;
import dev.mullion.scratch.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The temporary folder of a run, which is made only if the run needs it. */
final class Spill implements AutoCloseable {
  private @Nullable ScratchFolder folder;
  private int files;
  private boolean closed;

  synchronized Path newFile() throws IOException {
    if (closed) {
      throw new IOException("the run has been stopped");
    }
    if (folder == null) {
      folder = ScratchFolder.temporary();
    }
    return folder.path().resolve(files++ + ".spill");
  }

  RunException failure(Exception cause) {
    return new RunException(
        "the job's state does not fit in memory, and cannot be kept in %s: %s. To use another disk, set MULLION_OPTS=-Djava.io.tmpdir=FOLDER"
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()),
        cause);
  }

  @Override
  public synchronized void close() {
    closed = true;
    IOUtils.closeQuietly(folder);
  }
}
