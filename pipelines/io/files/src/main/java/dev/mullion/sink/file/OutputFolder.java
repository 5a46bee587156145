package dev.mullion.sink.file;

import dev.mullion.sink.spool.Spool;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The folder that a finite sink's files end up in. Its methods are called in this order. */
interface OutputFolder extends Closeable {
  /** What a run would write over or remove, as far as that is known without asking a server. */
  List<Path> claimed() throws IOException;

  /** Why the files cannot be written, to follow their path. */
  Optional<String> objection() throws IOException;

  /**
   * Makes room for the run, and returns a folder on this machine in which to put its files
   * together.
   */
  Path prepare() throws IOException;

  /** Where workers leave their rows. */
  Spool spool(String output, boolean sorted, boolean onCluster);

  /** Does all that can fail before publishing. The keys are names within this folder. */
  void stage(Map<String, Path> files) throws IOException;

  /** Replaces each old file at once, and then removes the sink's others. */
  void publish(Map<String, Path> files) throws IOException;

  /** Removes what was staged. Any thread may call it, at any time. */
  @Override
  void close() throws IOException;
}
