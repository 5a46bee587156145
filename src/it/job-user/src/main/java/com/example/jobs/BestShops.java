package com.example.jobs;

import dev.mullion.embed.JobResults;
import dev.mullion.embed.JobSteps;
import java.nio.file.Path;
import java.util.List;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;

/** The example of docs/job-steps.md. */
public final class BestShops {
  private BestShops() {}

  /** Each hour's best shops, the late orders, and the rejected ones. */
  public static List<PCollection<Row>> of(PCollection<Order> orders) {
    JobResults job =
        PCollectionTuple.of("orders", orders)
            .apply(
                "Job", JobSteps.fromFile(Path.of("best-shops.yaml")).withParameter("least", "100"));
    PCollection<Row> best = job.finals("best");
    PCollection<Row> late = job.late();
    PCollection<Row> rejected = job.rejected();
    return List.of(best, late, rejected);
  }
}
