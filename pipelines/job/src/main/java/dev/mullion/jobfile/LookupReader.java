package dev.mullion.jobfile;

import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.plan.LookupOperation;
import dev.mullion.plan.StepKey;
import dev.mullion.source.file.FileTable;
import java.time.Duration;
import java.util.List;

/** Reads {@code lookup}. */
final class LookupReader {
  private LookupReader() {}

  static OperationDraft read(StepSettings step) {
    Settings lookup = step.own().only("table", "key");
    Setting name = lookup.require("table", "users");
    FileTable table = step.job().tableNamedBy(name);
    SourceFields columns = new SourceFields(any -> true);
    columns.declare(table.schema());
    step.all().require("key", "user");
    StepKey tableKey = step.otherKey(lookup, columns);
    step.afterHeaders(() -> columns.learn(table.fields(columns.demand().fields())));

    String prefix = name.text() + "_";
    Duration refresh = table.refresh().filter(every -> step.input().isLive()).orElse(null);
    return new OperationDraft(
        () -> {
          List<String> named = columns.demand().fields();
          return new LookupOperation(
              prefix,
              table.describe(),
              tableKey,
              columns.schema(columns.typed()),
              key -> table.load(key, named),
              refresh);
        },
        step.input(),
        step.joinedTo(prefix, columns));
  }
}
