package dev.mullion.benchmarks.report;

import dev.mullion.benchmarks.harness.Contender;
import dev.mullion.benchmarks.harness.Outcome;
import dev.mullion.benchmarks.stream.StreamContender;
import dev.mullion.benchmarks.stream.Summation;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Rectangle;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.LogarithmicAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Draws each engine's throughput against the number of windows that an event falls in. */
public final class OverlapChart {
  private static final Dimension SIZE = new Dimension(720, 420);

  /** Told apart with any kind of colour vision. */
  private static final List<Color> COLOURS =
      List.of(new Color(0x0072B2), new Color(0xD55E00), new Color(0x009E73));

  private OverlapChart() {}

  public static void write(Outcome outcome, Path file)
      throws IOException, ParserConfigurationException {
    var lines = new XYLineAndShapeRenderer();
    for (int i = 0; i < COLOURS.size(); i++) {
      lines.setSeriesPaint(i, COLOURS.get(i));
      lines.setSeriesStroke(i, new BasicStroke(2.5f));
    }
    var plot =
        new XYPlot(series(outcome), axis("Windows per event"), axis("Events a second"), lines);
    var chart = new JFreeChart("Throughput against overlap", plot);
    chart.setBackgroundPaint(Color.WHITE);

    var svg =
        new SVGGraphics2D(
            DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    svg.setSVGCanvasSize(SIZE);
    chart.draw(svg, new Rectangle(SIZE));
    try (Writer out = Files.newBufferedWriter(file)) {
      svg.stream(out, false);
    }
  }

  private static XYSeriesCollection series(Outcome outcome) {
    Map<String, XYSeries> byEngine = new LinkedHashMap<>();
    for (Contender contender : outcome.workload().contenders()) {
      List<Double> figures = outcome.figures(contender.name());
      if (!figures.isEmpty()
          && contender instanceof StreamContender stream
          && stream.question().operation() instanceof Summation.Sliding sliding) {
        byEngine
            .computeIfAbsent(stream.engine().title(), XYSeries::new)
            .add((double) sliding.overlap(), Outcome.median(figures));
      }
    }
    var collection = new XYSeriesCollection();
    byEngine.values().forEach(collection::addSeries);
    return collection;
  }

  private static LogarithmicAxis axis(String label) {
    var axis = new LogarithmicAxis(label);
    axis.setNumberFormatOverride(NumberFormat.getIntegerInstance(Locale.ROOT));
    return axis;
  }
}
