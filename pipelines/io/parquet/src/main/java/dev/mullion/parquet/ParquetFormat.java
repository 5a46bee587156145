package dev.mullion.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mullion.format.RowSchema;
import dev.mullion.format.TypedFile;
import dev.mullion.format.TypedFileFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;
import java.util.List;

/**
 * {@code format: parquet}. Parquet's own reader and writer of whole files need Hadoop, and trust a
 * file's lengths, so this module frames the pages itself.
 */
public final class ParquetFormat implements TypedFileFormat {
  private static final long serialVersionUID = 1;

  static final String MAGIC = "PAR1";
  static final String ENCRYPTED_MAGIC = "PARE";

  @Override
  public String name() {
    return "parquet";
  }

  @Override
  public boolean recognizes(byte[] head) {
    // A text file may begin with these letters too, but a page's header or the footer follows here.
    return head.length >= 4
        && List.of(MAGIC, ENCRYPTED_MAGIC).contains(new String(head, 0, 4, US_ASCII))
        && (head.length == 4 || head[4] < ' ');
  }

  @Override
  public TypedFile open(SeekableByteChannel channel, ZoneId zone) throws IOException {
    return new ParquetFile(channel, zone);
  }

  @Override
  public Writer create(OutputStream out, RowSchema schema, ZoneId zone) throws IOException {
    return new ParquetWriter(out, schema, zone, ParquetWriter.ROW_GROUP_BYTES);
  }
}
