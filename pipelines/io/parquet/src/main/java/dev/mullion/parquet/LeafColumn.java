package dev.mullion.parquet;

import dev.mullion.format.RecordLimits;
import dev.mullion.row.BadValueException;
import dev.mullion.row.ValueSink;
import dev.mullion.row.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads one column of a row group. It decodes a vector of values at a time, and no objects. */
final class LeafColumn {
  private static final int VECTOR = 1_024;

  private final SchemaNode leaf;
  private final Conversion.Put conversion;
  private final boolean holdsBytes;
  private final int defined;
  private final RecordLimits limits;
  private final PageMemory.Share pageMemory;
  private final PageMemory.Share dictionaryMemory;

  private @Nullable ChunkPages pages;
  private @Nullable ValueDictionary dictionary;
  private @Nullable PageValues values;
  private @Nullable PackedInts definitionLevels;
  private @Nullable PackedInts repetitionLevels;
  private long leftInChunk;
  private int leftInPage;

  private int[] definitions = {};
  private int[] repetitions = {};

  /** One for each entry that is not null. */
  private long[] raws = {};

  private byte[] bytes = {};
  private int entries;
  private int entry;
  private int raw;

  LeafColumn(SchemaNode leaf, RecordLimits limits, PageMemory memory) {
    this.leaf = leaf;
    this.conversion = Objects.requireNonNull(leaf.conversion()).put();
    Type type = leaf.element().getType();
    this.holdsBytes = type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
    this.defined = leaf.defined();
    this.limits = limits;
    this.pageMemory = memory.new Share();
    this.dictionaryMemory = memory.new Share();
  }

  SchemaNode leaf() {
    return leaf;
  }

  void open(ChunkPages chunk) throws IOException {
    if (chunk.type() != leaf.element().getType()) {
      throw damaged("is not of the schema's type");
    }
    pages = chunk;
    leftInChunk = chunk.values();
    dictionary = null;
    dictionaryMemory.reset();
    int vector = (int) Math.max(1, Math.min(VECTOR, leftInChunk));
    dictionaryMemory.add(chunk.bufferBytes() + 16L * vector);
    definitions = new int[vector];
    repetitions = new int[vector];
    raws = new long[vector];
  }

  /** Gives the next value, or null, to {@code out}, and returns about how many bytes it has. */
  int put(ValueSink out) throws IOException {
    if (entry == entries) {
      decodeVector();
    }
    if (definitions[entry++] < defined) {
      out.none();
      return RecordLimits.VALUE_BYTES;
    }
    long value = raws[raw++];
    try {
      conversion.put(value, bytes, out);
    } catch (BadValueException e) {
      limits.note(e);
      out.none();
    }
    return RecordLimits.VALUE_BYTES + (holdsBytes ? PageValues.length(value) : 0);
  }

  /** The next entry's definition level. */
  int definition() throws IOException {
    if (entry == entries) {
      decodeVector();
    }
    return definitions[entry];
  }

  /** Passes an entry that another column has shown to be absent at {@code level}. */
  void skipAbsent(int level) throws IOException {
    if (definition() >= level) {
      throw damaged("disagrees with its neighbours");
    }
    entry++;
  }

  /** Whether the next entry is a further item of the list at this repetition level. */
  boolean repeatsAt(int level) throws IOException {
    if (entry == entries) {
      if (leftInChunk == 0) {
        return false;
      }
      decodeVector();
    }
    return repetitions[entry] == level;
  }

  void requireEnd() throws IOException {
    if (entry < entries || leftInChunk > 0) {
      throw damaged("has more values than its row group has rows");
    }
  }

  private void decodeVector() throws IOException {
    if (leftInChunk <= 0) {
      throw damaged("has fewer values than its row group has rows");
    }
    try {
      while (leftInPage == 0) {
        readPage(Objects.requireNonNull(pages));
      }
      entries = Math.min(leftInPage, raws.length);
      if (repetitionLevels != null) {
        repetitionLevels.read(repetitions, entries);
      }
      int present = definitionLevels == null ? entries : readDefinitions(definitionLevels);
      if (present > 0) {
        bytes = Objects.requireNonNull(values).read(raws, present);
      }
    } catch (RuntimeException e) {
      // The decoders leave it to the bounds of their arrays to find a length that lies.
      throw new DamagedParquetException(
          "a page of " + Values.describe(leaf.path()) + " cannot be decoded", e);
    }
    leftInPage -= entries;
    leftInChunk -= entries;
    entry = 0;
    raw = 0;
  }

  private int readDefinitions(PackedInts levels) throws IOException {
    levels.read(definitions, entries);
    int present = 0;
    for (int i = 0; i < entries; i++) {
      if (definitions[i] > defined) {
        throw damaged("has a level that its schema lacks");
      }
      present += definitions[i] == defined ? 1 : 0;
    }
    return present;
  }

  private void readPage(ChunkPages chunk) throws IOException {
    PageHeader header = chunk.nextHeader();
    if (header.isSetDictionary_page_header()) {
      dictionary =
          ValueDictionary.read(
              leaf.element(),
              chunk.body(header, dictionaryMemory),
              header.getDictionary_page_header().getNum_values(),
              dictionaryMemory);
      return;
    }
    pageMemory.reset();
    ByteBuffer page = chunk.body(header, pageMemory);
    Encoding encoding;
    if (header.isSetData_page_header()) {
      DataPageHeader first = header.getData_page_header();
      leftInPage = first.getNum_values();
      encoding = first.getEncoding();
      repetitionLevels = levels(page, leaf.repetition(), first.getRepetition_level_encoding());
      definitionLevels = levels(page, defined, first.getDefinition_level_encoding());
    } else if (header.isSetData_page_header_v2()) {
      DataPageHeaderV2 second = header.getData_page_header_v2();
      leftInPage = second.getNum_values();
      encoding = second.getEncoding();
      repetitionLevels = levels(page, leaf.repetition(), second.getRepetition_levels_byte_length());
      definitionLevels = levels(page, defined, second.getDefinition_levels_byte_length());
    } else {
      return;
    }
    if (leftInPage < 0 || leftInPage > leftInChunk) {
      throw damaged("has a page with more values than the whole");
    }
    // A page of nulls may end with its levels.
    values =
        page.hasRemaining()
            ? PageValues.of(encoding, leaf.element(), page, dictionary, pageMemory)
            : null;
  }

  private @Nullable PackedInts levels(ByteBuffer page, int highest, Encoding encoding)
      throws IOException {
    if (highest == 0) {
      return null;
    }
    if (encoding != Encoding.RLE) {
      throw PageValues.unknown(encoding);
    }
    return levels(page, highest, page.getInt());
  }

  private static @Nullable PackedInts levels(ByteBuffer page, int highest, int length) {
    ByteBuffer levels = page.slice(page.position(), length);
    page.position(page.position() + length);
    return highest == 0
        ? null
        : new PackedInts(levels, Integer.SIZE - Integer.numberOfLeadingZeros(highest));
  }

  private IOException damaged(String how) {
    return new DamagedParquetException("the column " + Values.describe(leaf.path()) + " " + how);
  }
}
