package dev.mullion.source.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mullion.row.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Finds the files in a zip archive. */
final class ZipListing {
  /** What archivers add, and the notes that come with a data set. */
  private static final Pattern NOT_DATA =
      Pattern.compile(
          "(?is)(.*/)?(\\.[^./].*|__MACOSX/.*|_SUCCESS|Thumbs\\.db|desktop\\.ini"
              + "|(read_?me|licen[cs]e|copying|notice)(\\.(txt|md|pdf|html?|rst))?)");

  /** After a member's bytes may come a descriptor of one of these lengths. */
  private static final List<Integer> DESCRIPTOR_LENGTHS = List.of(0, 12, 16, 20, 24);

  private static final int LONGEST_DESCRIPTOR = 24;
  private static final String DIRECTORY_SIGNATURE = "PK\1\2";

  private ZipListing() {}

  /**
   * The files, in the order of their names.
   *
   * @param entries a wildcard that picks them, or null for all that may be data
   */
  static List<ZipMember> of(InputFile archive, @Nullable String entries) throws IOException {
    if (archive.isPipe()) {
      throw new BadFileException("a zip archive cannot come from a pipe; save it to a file");
    }
    Map<String, ZipMember> members = new TreeMap<>();
    long size = 0;
    for (ZipArchiveEntry entry : entriesOf(archive)) {
      String name = entry.getName();
      if (name.equals("[Content_Types].xml")) {
        throw FileKind.WORKBOOK.refusalAs("a zip archive of files");
      }
      boolean wanted =
          entries == null
              ? !NOT_DATA.matcher(name).matches()
              : FilenameUtils.wildcardMatch(name, entries) && !name.startsWith("__MACOSX/");
      if (wanted && (!entry.isDirectory() || entry.getSize() > 0)) {
        if (members.put(name, memberOf(entry)) != null) {
          throw new BadFileException("the archive has two files named " + Values.describe(name));
        }
        size += Math.min(entry.getSize(), Long.MAX_VALUE / 2);
        DecompressedStream.checkGrowth(size, archive.size());
      }
    }
    if (members.isEmpty()) {
      throw new BadFileException(
          "the archive has no file" + (entries == null ? " of data" : " that entries matches"));
    }
    return List.copyOf(members.values());
  }

  private static ZipMember memberOf(ZipArchiveEntry entry) throws BadFileException {
    if (entry.getGeneralPurposeBit().usesEncryption()) {
      throw new BadFileException("the archive needs a password; unzip it first");
    }
    return new ZipMember(
        entry.getName(),
        Objects.requireNonNullElse(ZipMethod.getMethodByCode(entry.getMethod()), ZipMethod.UNKNOWN),
        entry.getDataOffset(),
        entry.getCompressedSize(),
        entry.getSize(),
        entry.getCrc());
  }

  private static List<ZipArchiveEntry> entriesOf(InputFile archive) throws IOException {
    try (SeekableByteChannel channel = archive.openChannel()) {
      Optional<FileKind> kind = FileKind.of(bytesAt(channel, 0, FileKind.HEAD_BYTES));
      if (kind.isPresent() && kind.get() != FileKind.ZIP) {
        throw kind.get().refusalAs("a zip archive of files");
      }
      try (ZipFile zip = ZipFile.builder().setSeekableByteChannel(channel).get()) {
        List<ZipArchiveEntry> entries = Collections.list(zip.getEntriesInPhysicalOrder());
        checkComplete(entries, channel);
        return entries;
      } catch (IOException | IllegalArgumentException e) {
        Throwable reason = Objects.requireNonNullElse(e.getCause(), e);
        throw BadFileException.damaged("a zip archive", reason.getMessage(), e);
      }
    }
  }

  /**
   * The library takes a damaged line of the directory for its end. So the members that it gives
   * must fill the archive, up to the directory, with no gap and no overlap.
   */
  private static void checkComplete(List<ZipArchiveEntry> entries, SeekableByteChannel archive)
      throws IOException {
    long end = 0;
    boolean whole = true;
    for (ZipArchiveEntry entry : entries) {
      long gap = entry.getLocalHeaderOffset() - end;
      whole &= gap >= 0 && gap <= LONGEST_DESCRIPTOR;
      end = entry.getDataOffset() + entry.getCompressedSize();
    }
    String after =
        new String(
            bytesAt(archive, end, LONGEST_DESCRIPTOR + DIRECTORY_SIGNATURE.length()), ISO_8859_1);
    String next = entries.isEmpty() ? "PK\5\6" : DIRECTORY_SIGNATURE;
    if (!whole || DESCRIPTOR_LENGTHS.stream().noneMatch(gap -> after.startsWith(next, gap))) {
      throw new IOException("its directory does not list what it holds");
    }
  }

  private static byte[] bytesAt(SeekableByteChannel channel, long position, int most)
      throws IOException {
    ByteBuffer bytes =
        ByteBuffer.allocate((int) Math.max(0, Math.min(most, channel.size() - position)));
    IOUtils.readFully(channel.position(position), bytes);
    return bytes.array();
  }
}
