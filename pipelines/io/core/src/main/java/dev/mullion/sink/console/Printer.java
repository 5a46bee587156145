package dev.mullion.sink.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.format.LineFormat;
import dev.mullion.job.RunException;
import dev.mullion.sink.spool.SpooledRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints pages of lines in UTF-8, each in one write, so that threads never mix their lines. */
final class Printer {
  private final @Nullable AlignedTable table;

  Printer(LineFormat format) {
    this.table = format instanceof TableCells cells ? new AlignedTable(cells) : null;
  }

  synchronized void print(List<SpooledRow> page) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (table != null) {
      bytes.writeBytes(table.render(page).getBytes(UTF_8));
    } else {
      for (SpooledRow line : page) {
        line.writeTo(bytes);
        bytes.write('\n');
      }
    }
    System.out.writeBytes(bytes.toByteArray());
    if (System.out.checkError()) {
      throw new RunException(
          "standard output is closed or its disk is full, so not every result was printed");
    }
  }
}
