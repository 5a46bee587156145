package dev.mullion.sink.deliver;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;

import dev.mullion.fixtures.SinkDriver;
import dev.mullion.job.Parameters;
import dev.mullion.row.Layout;
import dev.mullion.row.Row;
import dev.mullion.sink.Result;
import dev.mullion.transforms.event.Event;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.Test;

public class ResultBatcherTest {
  private final List<String> calls = new ArrayList<>();

  @Test
  public void aConnectionSeesEachResultBeforeItsBundleEnds() {
    ResultBatcher sender = connectedTo(Integer.MAX_VALUE);

    sender.add(results(2));
    sender.add(results(1));

    assertThat(calls, contains("preview 2", "preview 3"));
  }

  @Test
  public void afterAFailedPreviewANewConnectionGetsTheWholeBatch() {
    ResultBatcher sender = connectedTo(2);

    sender.add(results(2));
    sender.add(results(1));
    sender.add(results(1));
    sender.flush();

    assertThat(calls, contains("preview 2", "close", "open", "send 4"));
  }

  private ResultBatcher connectedTo(int longestPreview) {
    Parameters parameters = new Parameters(Map.of(), name -> null);
    ResultBatcher sender =
        new ResultBatcher(
            new Delivery("test", 100, Duration.ofMinutes(1), parameters.redactor()),
            () -> new Recording(longestPreview),
            null);
    sender.add(results(1));
    sender.flush();
    calls.clear();
    return sender;
  }

  private static List<Event<Result>> results(int count) {
    return Collections.nCopies(count, SinkDriver.result(0, Row.of(Layout.of("n"), "one")));
  }

  private final class Recording implements Destination.Connection {
    private final int longestPreview;

    Recording(int longestPreview) {
      this.longestPreview = longestPreview;
      calls.add("open");
    }

    @Override
    public void preview(List<Event<Result>> batchSoFar) throws IOException {
      if (batchSoFar.size() > longestPreview) {
        throw new IOException("broken");
      }
      calls.add("preview " + batchSoFar.size());
    }

    @Override
    public void send(List<Event<Result>> batch) {
      calls.add("send " + batch.size());
    }

    @Override
    public void close() {
      calls.add("close");
    }
  }
}
