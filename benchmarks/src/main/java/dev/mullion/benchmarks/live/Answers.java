package dev.mullion.benchmarks.live;

import dev.mullion.benchmarks.harness.Checksums;
import dev.mullion.benchmarks.harness.Checksums.Digest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads back the results of a job that answers each event with its {@code id} and {@code ts}. */
final class Answers {
  private final StoredRows rows;
  private Digest digest = Digest.EMPTY;

  Answers(StoredRows rows) {
    this.rows = rows;
  }

  /**
   * Reads until there are {@code total} answers, and returns the delays from {@code firstId} on.
   */
  List<Long> await(long total, long firstId) throws IOException {
    List<Long> delays = new ArrayList<>();
    while (digest.results() < total) {
      StoredRows.Stored answer = rows.next();
      long id = answer.number("id");
      digest = digest.plus(new Digest(1, Checksums.hash(id, 0, answer.number("total"))));
      if (id >= firstId) {
        delays.add(answer.at() - answer.number("ts"));
      }
    }
    return delays;
  }

  Checksums checksums() {
    return Checksums.whole(digest);
  }
}
