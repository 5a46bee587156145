package dev.mullion.step;

import dev.mullion.flow.Shape;
import dev.mullion.job.Setting;
import dev.mullion.source.file.FileTable;
import java.time.ZoneId;

/** What a step may ask of its job while it reads its settings. */
public interface Surroundings {
  ZoneId zone();

  /** The rows of the source or step that {@code reference} names. Refuses an unknown name. */
  Shape shapeOf(Setting reference);

  /** The table that {@code reference} names. Refuses an unknown name. */
  FileTable table(Setting reference);
}
