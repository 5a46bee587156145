package dev.mullion.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.xerial.snappy.Snappy;

/** Gathers the pages of one column of one row group, with Snappy and with checksums. */
final class ChunkWriter implements PageWriter {
  /** A longer least or greatest value would only swell the footer. */
  private static final int MOST_BOUND_BYTES = 1_024;

  private final ColumnDescriptor column;
  private final ByteArrayOutputStream dictionary = new ByteArrayOutputStream();
  private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
  private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
  private final Statistics<?> bounds;
  private long values;
  private long plainBytes;

  ChunkWriter(ColumnDescriptor column) {
    this.column = column;
    this.bounds = Statistics.createStats(column.getPrimitiveType());
  }

  /** Writes the pages at {@code offset} of the file, and returns their entry for its footer. */
  ColumnChunk writeTo(OutputStream out, long offset) throws IOException {
    dictionary.writeTo(out);
    pages.writeTo(out);
    var statistics = new org.apache.parquet.format.Statistics().setNull_count(bounds.getNumNulls());
    if (bounds.hasNonNullValue() && bounds.isSmallerThan(MOST_BOUND_BYTES)) {
      statistics.setMin_value(bounds.getMinBytes()).setMax_value(bounds.getMaxBytes());
    }
    ColumnMetaData entry =
        new ColumnMetaData(
                WrittenSchema.stored(column.getPrimitiveType().getPrimitiveTypeName()),
                encodings.stream().map(ChunkWriter::stored).toList(),
                List.of(column.getPath()),
                CompressionCodec.SNAPPY,
                values,
                plainBytes,
                (long) dictionary.size() + pages.size(),
                offset + dictionary.size())
            .setStatistics(statistics);
    if (dictionary.size() > 0) {
      entry.setDictionary_page_offset(offset);
    }
    return new ColumnChunk(0).setMeta_data(entry);
  }

  @Override
  public void writeDictionaryPage(DictionaryPage page) throws IOException {
    encodings.add(page.getEncoding());
    var kind = new DictionaryPageHeader(page.getDictionarySize(), stored(page.getEncoding()));
    append(
        new PageHeader().setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(kind),
        page.getBytes(),
        dictionary);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int count,
      int rows,
      Statistics<?> statistics,
      SizeStatistics sizes,
      GeospatialStatistics places,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    writePage(bytes, count, statistics, repetitions, definitions, encoding);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int count,
      int rows,
      Statistics<?> statistics,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    writePage(bytes, count, statistics, repetitions, definitions, encoding);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int count,
      Statistics<?> statistics,
      Encoding repetitions,
      Encoding definitions,
      Encoding encoding)
      throws IOException {
    values += count;
    bounds.mergeStatistics(statistics);
    encodings.addAll(List.of(Encoding.RLE, encoding));
    // A level that is always 0 takes no bytes in any encoding, so the deprecated one is not named.
    var kind =
        new DataPageHeader(count, stored(encoding), stored(Encoding.RLE), stored(Encoding.RLE));
    append(new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(kind), bytes, pages);
  }

  @Override
  public void writePageV2(
      int rows,
      int nulls,
      int count,
      BytesInput repetitions,
      BytesInput definitions,
      Encoding encoding,
      BytesInput bytes,
      Statistics<?> statistics) {
    throw new UnsupportedOperationException(
        "only the first kind of page is written, which every reader knows");
  }

  @Override
  public long getMemSize() {
    return pages.size();
  }

  @Override
  public long allocatedSize() {
    return pages.size();
  }

  @Override
  public String memUsageString(String prefix) {
    return prefix + " " + pages.size() + " bytes";
  }

  private void append(PageHeader header, BytesInput page, ByteArrayOutputStream to)
      throws IOException {
    var plain = new ByteArrayOutputStream((int) page.size());
    page.writeAllTo(plain);
    byte[] stored = Snappy.compress(plain.toByteArray());
    CRC32 crc = new CRC32();
    crc.update(stored);
    int before = to.size();
    Util.writePageHeader(
        header
            .setUncompressed_page_size(plain.size())
            .setCompressed_page_size(stored.length)
            .setCrc((int) crc.getValue()),
        to);
    plainBytes += to.size() - before + plain.size();
    to.write(stored);
  }

  private static org.apache.parquet.format.Encoding stored(Encoding encoding) {
    return org.apache.parquet.format.Encoding.valueOf(encoding.name());
  }
}
