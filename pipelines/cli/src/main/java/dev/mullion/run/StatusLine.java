package dev.mullion.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * A line at the foot of a terminal that is rewritten in place. While it is open, whatever else is
 * printed erases it first, so that results and the line never mix.
 */
final class StatusLine implements AutoCloseable {
  private static final String ERASE = "\r\033[K";
  private static final String NO_WRAP = "\033[?7l";
  private static final String WRAP = "\033[?7h";

  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private boolean showing;
  private boolean midLine;

  StatusLine() {
    System.setOut(new PrintStream(new Erasing(out), true, UTF_8));
    System.setErr(new PrintStream(new Erasing(err), true, UTF_8));
  }

  /** Java cannot tell whether stderr alone is a terminal, so bin/mullion says. */
  static boolean hasTerminal() {
    return Boolean.getBoolean("mullion.stderr.terminal");
  }

  synchronized void show(String text) {
    if (!midLine) {
      err.print(ERASE + NO_WRAP + text + WRAP);
      err.flush();
      showing = true;
    }
  }

  private synchronized void erase() {
    if (showing) {
      err.print(ERASE);
      err.flush();
      showing = false;
    }
  }

  @Override
  public void close() {
    erase();
    System.setOut(out);
    System.setErr(err);
  }

  private final class Erasing extends OutputStream {
    private final PrintStream target;

    Erasing(PrintStream target) {
      this.target = target;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      synchronized (StatusLine.this) {
        erase();
        target.write(bytes, offset, length);
        midLine = length == 0 ? midLine : bytes[offset + length - 1] != '\n';
      }
      // A PrintStream hides a closed pipe, which whoever prints results must learn of.
      if (target.checkError()) {
        throw new IOException("the stream is closed");
      }
    }
  }
}
