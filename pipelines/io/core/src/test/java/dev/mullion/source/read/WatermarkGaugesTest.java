package dev.mullion.source.read;

import static org.junit.Assert.assertEquals;

import dev.mullion.row.Row;
import dev.mullion.source.message.FieldWatch;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.junit.Test;

public class WatermarkGaugesTest {
  @Test
  public void theStatusNamesAFieldThatNoReaderHasSeen() {
    Pipeline pipeline = Pipeline.create();
    pipeline.apply(Create.of(1)).apply(ParDo.of(new TwoReaders()));
    PipelineResult result = pipeline.run();
    result.waitUntilFinish();

    assertEquals(
        "watermark 5s behind; no record of orders has had \"the_tip\"",
        WatermarkGauges.status("orders", result.metrics(), String::valueOf).orElseThrow());
  }

  private static final class TwoReaders extends DoFn<Integer, Void> {
    @ProcessElement
    public void read() {
      new WatermarkGauges("orders", 0).update(havingRead(Map.of("user", Map.of("id", "u"))), 5_000);
      new WatermarkGauges("orders", 1).update(havingRead(Map.of("Amount", "2")), 5_000);
    }
  }

  private static SplitReader havingRead(Map<String, Object> record) {
    FieldWatch fields = new FieldWatch(List.of("user.id", "amount", "the_tip"));
    fields.observe(Row.fromMap(record));
    return new SplitReader() {
      @Override
      public RecordBatch next() {
        return null;
      }

      @Override
      public long watermark() {
        return 0;
      }

      @Override
      public Map<String, Boolean> fieldsSeen() {
        return fields.seen();
      }

      @Override
      public String save() {
        return "";
      }

      @Override
      public void close() {}
    };
  }
}
