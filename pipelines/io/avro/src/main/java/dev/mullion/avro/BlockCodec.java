package dev.mullion.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.mullion.format.RecordLimits;
import dev.mullion.row.Values;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.Snappy;

/** Decompresses a container file's blocks. The library's own codecs expand without limit. */
enum BlockCodec {
  NULL,
  DEFLATE,
  SNAPPY,
  ZSTANDARD,
  BZIP2,
  XZ;

  /** The dictionary of xz's strongest preset, with room for its decoder. */
  private static final int XZ_MEMORY_KIB = 66 << 10;

  static BlockCodec named(String name) throws IOException {
    for (BlockCodec codec : values()) {
      if (codec.name().toLowerCase(Locale.ROOT).equals(name)) {
        return codec;
      }
    }
    throw new IOException(
        "the Avro file is compressed with "
            + Values.describe(name)
            + ", which cannot be read; write it with deflate, snappy or zstandard");
  }

  byte[] decompress(byte[] stored) throws IOException {
    byte[] plain;
    try {
      plain = expand(stored);
    } catch (IOException | RuntimeException e) {
      IOException damaged =
          AvroFile.damaged("a block cannot be decompressed, or fails its checksum");
      damaged.addSuppressed(e);
      throw damaged;
    }
    if (plain == null) {
      throw RecordLimits.pastBuffer("a block of the Avro file, decompressed,");
    }
    return plain;
  }

  /** Null if the block is past the limit. */
  private byte @Nullable [] expand(byte[] stored) throws IOException {
    InputStream in = new ByteArrayInputStream(stored);
    return switch (this) {
      case NULL -> stored;
      case SNAPPY -> snappy(stored);
      case ZSTANDARD -> drain(new ZstdInputStreamNoFinalizer(in));
      case BZIP2 -> drain(new BZip2CompressorInputStream(in));
      case XZ -> drain(new XZInputStream(in, XZ_MEMORY_KIB));
      case DEFLATE -> {
        Inflater inflater = new Inflater(/* nowrap= */ true);
        try {
          yield drain(new InflaterInputStream(in, inflater, 8 << 10));
        } finally {
          inflater.end();
        }
      }
    };
  }

  private static byte @Nullable [] drain(InputStream in) throws IOException {
    try (in) {
      byte[] plain = in.readNBytes(RecordLimits.bufferBytes());
      return in.read() < 0 ? plain : null;
    }
  }

  private static byte @Nullable [] snappy(byte[] stored) throws IOException {
    int length = stored.length - Integer.BYTES;
    int checksum = ByteBuffer.wrap(stored).getInt(length);
    int size = Snappy.uncompressedLength(stored, 0, length);
    if (size < 0 || size > RecordLimits.bufferBytes()) {
      return null;
    }
    byte[] plain = new byte[size];
    Snappy.uncompress(stored, 0, length, plain, 0);
    CRC32 crc = new CRC32();
    crc.update(plain);
    if ((int) crc.getValue() != checksum) {
      throw new IOException("wrong checksum");
    }
    return plain;
  }
}
