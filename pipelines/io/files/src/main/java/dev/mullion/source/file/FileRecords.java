package dev.mullion.source.file;

import dev.mullion.format.CaseTwins;
import dev.mullion.format.DeclaredFields;
import dev.mullion.format.RecordDecoder.Accepted;
import dev.mullion.format.RecordDecoder.Outcome;
import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.Layout;
import dev.mullion.source.Demand;
import dev.mullion.source.PartOrigins;
import dev.mullion.source.sequence.Mark;
import dev.mullion.source.sequence.Sequence;
import dev.mullion.time.DayOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The records of some text files, one file after another. Checkpoints of format 1 hold this record,
 * of which only the {@code files} are used.
 *
 * @param files each as it is stored, so an archive comes once for each of its {@code members}
 * @param members by their places among the {@code files}
 */
record FileRecords(
    List<InputFile> files,
    Map<Integer, ZipMember> members,
    FileDialect syntax,
    Demand demand,
    DeclaredFields declared,
    FileDayOrder.ByFile dayOrders)
    implements Sequence {
  static FileRecords of(
      List<TextFile> files, FileDialect syntax, Demand demand, DeclaredFields declared) {
    Map<Integer, ZipMember> members = new HashMap<>();
    for (int part = 0; part < files.size(); part++) {
      ZipMember member = files.get(part).member();
      if (member != null) {
        members.put(part, member);
      }
    }
    return new FileRecords(
        files.stream().map(TextFile::stored).toList(),
        members,
        syntax,
        demand,
        declared,
        new FileDayOrder.ByFile());
  }

  TextFile file(int part) {
    return new TextFile(files.get(part), members.get(part));
  }

  FileDayOrder dayOrderOf(int part) {
    return files.get(part).isPipe()
        ? FileDayOrder.learning()
        : dayOrders.of(part, () -> findDayOrder(part));
  }

  static PartOrigins originsOf(List<InputFile> files) {
    // A resumed replay reads the files that its glob matched at first, which may have been more.
    return (part, line) ->
        (part < files.size() ? files.get(part).name() : "file " + (part + 1)) + ":" + line;
  }

  @Override
  public Cursor open(Mark from, Mark to) {
    // A pipe could not be checked beforehand.
    return new FileCursor(this, from, to, isPipe() ? new JsonFieldsSeen(demand) : null);
  }

  @Override
  public long size() {
    return IntStream.range(0, files.size()).mapToLong(part -> file(part).size()).sum();
  }

  /**
   * Small files share a piece. A large one is framed from its start, to know its quotes and lines.
   */
  @Override
  public List<Mark> cuts(long bytes) {
    List<Mark> cuts = new ArrayList<>();
    long gathered = 0;
    for (int part = 0; part < files.size(); part++) {
      TextFile file = file(part);
      if (part > 0 && gathered + file.size() / 2 >= bytes) {
        cuts.add(Mark.startOf(part));
        gathered = 0;
      }
      long pieces = file.canSeek(syntax) ? Math.round((double) file.size() / bytes) : 1;
      if (pieces > 1) {
        cutInside(part, pieces, cuts);
      }
      gathered += file.size() / Math.max(1, pieces);
    }
    return cuts;
  }

  @Override
  public PartOrigins origins() {
    return originsOf(files);
  }

  /**
   * Reads just enough to know that the files have the named fields: each header, and JSON records
   * until every field has turned up.
   *
   * @return the fields of a row, if all files have the same
   */
  Optional<List<String>> check() {
    if (isPipe()) {
      return Optional.empty();
    }
    JsonFieldsSeen fieldsSeen = new JsonFieldsSeen(demand);
    Set<Optional<Layout>> layouts = new HashSet<>();
    try {
      for (int part = 0; part < files.size(); part++) {
        try (FileCursor cursor =
            new FileCursor(this, Mark.startOf(part), Mark.startOf(part + 1), fieldsSeen)) {
          Optional<Layout> layout = cursor.layout();
          layouts.add(layout);
          // The first record shows whether a document has the array that the job names.
          boolean more = layout.isEmpty() && (syntax.records() == null || cursor.next() != null);
          while (more && !fieldsSeen.hasSeenAll()) {
            more = cursor.next() != null;
          }
        }
      }
    } catch (RunException e) {
      throw e.getCause() instanceof MissingFieldException
          ? new JobException(String.valueOf(e.getMessage()), e)
          : e;
    }
    return layouts.size() == 1 ? layouts.iterator().next().map(Layout::names) : Optional.empty();
  }

  /** These records, with the {@link CaseTwins} that the first of them show kept apart. */
  FileRecords withTwinsFound() {
    if (isPipe()) {
      return this;
    }

    // Without a time or types, so that a record counts even if it will be rejected for those.
    Demand untimed = Demand.ofWholeRows(List.of()).withWholeRows(false).withOptional(demand.kept());
    CaseTwins twins = new CaseTwins(demand.kept());
    var plain = new FileRecords(files, members, syntax, untimed, DeclaredFields.NONE, dayOrders);
    try (FileCursor cursor = new FileCursor(plain, Mark.START, Mark.END, null)) {
      int records = cursor.layout().isPresent() ? 0 : CaseTwins.FIRST_RECORDS;
      for (int i = 0; i < records; i++) {
        Outcome outcome = cursor.next();
        if (outcome == null) {
          break;
        }
        if (outcome instanceof Accepted record) {
          twins.observe(record.row());
        }
      }
    } catch (RunException e) {
      // The run will meet any real fault at its own place, after the records before it.
    }
    return new FileRecords(
        files, members, syntax, demand.withTwins(twins.found()), declared, dayOrders);
  }

  private Optional<DayOrder> findDayOrder(int part) {
    FileDayOrder order = FileDayOrder.learning();
    try (FileCursor cursor =
        new FileCursor(this, Mark.startOf(part), Mark.startOf(part + 1), null, same -> order)) {
      boolean more = true;
      while (more && order.settled().isEmpty()) {
        more = cursor.next() != null;
      }
    }
    return order.settled();
  }

  private boolean isPipe() {
    return files.get(0).isPipe();
  }

  private void cutInside(int part, long pieces, List<Mark> cuts) {
    long size = files.get(part).size();
    try (FileCursor cursor = new FileCursor(this, Mark.startOf(part), Mark.END, null)) {
      for (long piece = 1; piece < pieces; piece++) {
        cursor.skipPast(size / pieces * piece);
        Mark mark = cursor.mark();
        if (mark.offset() >= size) {
          return;
        }
        if (cuts.isEmpty() || !cuts.get(cuts.size() - 1).equals(mark)) {
          cuts.add(mark);
        }
      }
    }
  }
}
