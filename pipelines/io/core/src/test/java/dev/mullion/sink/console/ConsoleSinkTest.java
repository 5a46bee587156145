package dev.mullion.sink.console;

import static dev.mullion.fixtures.SinkRuns.result;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.junit.Assert.assertEquals;

import dev.mullion.fixtures.SinkRuns;
import dev.mullion.format.LineFormat;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

public class ConsoleSinkTest {
  private static final Layout LAYOUT = Layout.of("key", "n");
  private static final List<List<Event<Result>>> NEWEST_FIRST =
      List.of(
          List.of(result(2, 0, Row.of(LAYOUT, "Zoë", "100"))),
          List.of(result(1, 0, Row.of(LAYOUT, "\u001b[2J\n", "2"))));

  private final PrintStream realStdout = System.out;
  private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();

  @Before
  public void capture() {
    System.setOut(new PrintStream(stdout, true, US_ASCII));
  }

  @After
  public void restore() {
    System.setOut(realStdout);
  }

  @Test
  public void aFiniteRunPrintsASortedHarmlessTableOnlyOnCommit() throws IOException {
    ConsoleSink sink = new ConsoleSink(new TableCells(UTC), /* prompt= */ false);
    SinkRuns.stage(sink, NEWEST_FIRST);
    assertEquals("", stdout.toString(UTF_8));
    sink.commit();
    assertEquals(
        """
        key            n
        -----------  ---
        \\u001b[2J\\n    2
        Zoë          100
        """,
        stdout.toString(UTF_8));
  }

  @Test
  public void aLiveRunPrintsRowsAsTheyCome() throws IOException {
    SinkRuns.stage(new ConsoleSink(LineFormat.jsonLines(UTC), /* prompt= */ true), NEWEST_FIRST);
    assertEquals(
        "{\"key\":\"Zoë\",\"n\":\"100\"}\n{\"key\":\"\\u001B[2J\\n\",\"n\":\"2\"}\n",
        stdout.toString(UTF_8));
  }
}
