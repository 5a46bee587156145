package dev.mullion.source.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * One file inside a zip archive, as {@link ZipListing} found it. It is read without the archive's
 * directory, which would otherwise be read again for each of thousands of files.
 *
 * @param offset where its compressed bytes begin in the archive
 */
record ZipMember(
    String name, ZipMethod method, long offset, long compressedSize, long size, long checksum)
    implements Serializable {
  /** The member's content, given the archive's bytes from their start. */
  InputStream unpack(InputStream archive) throws IOException {
    archive.skipNBytes(offset);
    @SuppressWarnings("deprecation") // Its builder needs a later commons-io than Flink brings.
    InputStream packed = new BoundedInputStream(archive, compressedSize);
    DeflateParameters bare = new DeflateParameters();
    bare.setWithZlibHeader(false);
    return new Verified(
        switch (method) {
          case STORED -> packed;
          case DEFLATED -> new DeflateCompressorInputStream(packed, bare);
          case ENHANCED_DEFLATED -> new Deflate64CompressorInputStream(packed);
          case BZIP2 -> Compression.BZIP2.decompress(packed);
          default ->
              throw new BadFileException(
                  "the file is packed by a method that cannot be read, %s; unzip it first"
                      .formatted(method));
        },
        this);
  }

  /** The library checks neither the size nor the checksum. */
  private static final class Verified extends CheckedInputStream {
    private final ZipMember member;
    private long given;

    Verified(InputStream content, ZipMember member) {
      super(content, new CRC32());
      this.member = member;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = super.read(bytes, offset, length);
      given += Math.max(0, count);
      if (count == IOUtils.EOF
          ? given != member.size || getChecksum().getValue() != member.checksum
          : given > member.size) {
        throw new IOException("its size or checksum is not what the archive states");
      }
      return count;
    }
  }
}
