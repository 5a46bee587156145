package com.example.live;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;

import dev.mullion.flink.TunedFlink;
import dev.mullion.transforms.Aggregate;
import dev.mullion.transforms.event.Timing;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.junit.Test;

public class OnFlinkTest {
  private static final List<Long> TOTALS = new CopyOnWriteArrayList<>();

  @Test
  public void aPipelineRunsWithMullionsSettings() {
    PipelineOptions options = PipelineOptionsFactory.create();
    TunedFlink flink = TunedFlink.of(options, Timing.Kind.BATCH);
    Pipeline pipeline = Pipeline.create(options);
    pipeline
        .apply(Create.of(1L, 2L, 4L))
        .apply("Total", Aggregate.global().globally(Sum.ofLongs()))
        .finals()
        .apply(MapElements.into(TypeDescriptors.booleans()).via(sum -> TOTALS.add(sum.value())));

    flink.run(pipeline).waitUntilFinish();

    assertEquals(List.of(7L), TOTALS);
  }

  @Test
  public void noDatabaseOrLoggingBindingComesWithIt() throws IOException {
    ClassLoader jars = getClass().getClassLoader();
    assertNull(jars.getResource("org/postgresql/Driver.class"));
    assertNull(jars.getResource("org/sqlite/JDBC.class"));
    // The one binding is this project's own.
    String bindings = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";
    assertEquals(1, Collections.list(jars.getResources(bindings)).size());
  }
}
