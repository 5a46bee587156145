package dev.mullion.cluster.campaign;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.mullion.cluster.Child;
import dev.mullion.cluster.audit.Audit;
import dev.mullion.cluster.audit.Evidence;
import dev.mullion.cluster.audit.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import org.apache.commons.cli.ParseException;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/** The command {@code cluster/campaign}. */
public final class CampaignMain {
  /** The progress, in the campaign's folder. It also marks the folder as a campaign's. */
  static final String LOG = "campaign.log";

  private static final int PASSED = 0;
  private static final int FOUND = 1;
  private static final int MISUSED = 2;
  private static final int STUCK = 3;

  private CampaignMain() {}

  public static void main(String[] words) {
    int status;
    try {
      status = run(Arguments.parse(words));
    } catch (ParseException e) {
      System.err.println("campaign: " + e.getMessage() + "\n" + Arguments.USAGE);
      status = MISUSED;
    } catch (JobStuckException e) {
      System.out.println("FAILED: " + e.getMessage());
      status = STUCK;
    } catch (Exception e) {
      System.out.println("FAILED: the campaign could not go on");
      e.printStackTrace(System.out);
      status = STUCK;
    }
    // The servers' clients have threads that would keep the process alive.
    System.exit(status);
  }

  private static int run(Arguments arguments) throws Exception {
    Path folder = arguments.folder();
    JobFile job = JobFile.of(folder, arguments.seed());
    Evidence evidence = new Evidence(folder.resolve("rows"));
    if (!arguments.auditOnly()) {
      empty(folder);
      Files.createDirectories(evidence.folder());
      Path scratch = Files.createDirectory(folder.resolve("scratch"));
      try {
        new Campaign(arguments, job, evidence, scratch).run();
      } catch (JobStuckException e) {
        Files.write(folder.resolve(LOG), List.of(e.toString()), APPEND);
        throw e;
      } finally {
        Child.killAll();
        FileUtils.deleteQuietly(scratch.toFile());
        FileUtils.deleteQuietly(folder.resolve("flink/tmp").toFile());
      }
    } else if (!Files.exists(evidence.inputFile())) {
      throw new ParseException("no campaign has left its rows in " + folder);
    }
    return report(Audit.of(evidence, job.outlets()), folder.resolve("findings.txt"));
  }

  private static void empty(Path folder) throws IOException, ParseException {
    if (Files.exists(folder.resolve(LOG))) {
      FileUtils.cleanDirectory(folder.toFile());
    } else if (Files.exists(folder) && !PathUtils.isEmptyDirectory(folder)) {
      throw new ParseException(folder + " holds other files; name a new or empty --folder");
    }
  }

  private static int report(Audit.Report report, Path file) throws IOException {
    List<Finding> findings = report.findings();
    Files.write(file, findings.stream().map(Finding::toString).toList());
    findings.stream()
        .collect(groupingBy(each -> each.where() + " " + each.kind(), TreeMap::new, toList()))
        .values()
        .forEach(alike -> System.out.printf("%,d like %.400s%n", alike.size(), alike.get(0)));
    System.out.printf(
        "%s: %,d findings. %,d events, %,d late reports, %,d rows read, %,d results compared.%n",
        findings.isEmpty() ? "PASSED" : "FAILED",
        findings.size(),
        report.events(),
        report.late(),
        report.rowsRead(),
        report.resultsChecked());
    if (findings.isEmpty()) {
      return PASSED;
    }
    System.out.println("All are listed in " + file);
    return FOUND;
  }
}
