package dev.mullion.source.read;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.options.Default;
import org.apache.beam.sdk.options.DefaultValueFactory;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.Hidden;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Who waits for whom in a backlog. Options are all that a runner hands to a restored split. */
public interface AlignmentOptions extends PipelineOptions {
  @Description("Whether a partition or source that is far ahead in a backlog waits for the others.")
  @Default.Boolean(true)
  boolean getAlignBacklogs();

  void setAlignBacklogs(boolean align);

  @Hidden
  @Description("For each source, those that it meets in a step, itself included.")
  @Nullable Map<String, List<String>> getMeetingSources();

  void setMeetingSources(Map<String, List<String>> sources);

  @Hidden
  @JsonIgnore
  @Description("Where the job's readers tell each other how far they are.")
  @Default.InstanceFactory(InProcess.class)
  BacklogBoard getBacklogBoard();

  void setBacklogBoard(BacklogBoard board);

  /** For a runner whose readers all share one instance of the options. */
  final class InProcess implements DefaultValueFactory<BacklogBoard> {
    @Override
    public BacklogBoard create(PipelineOptions options) {
      return BacklogBoard.inProcess(System::currentTimeMillis);
    }
  }
}
