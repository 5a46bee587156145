package dev.mullion.transforms.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.jspecify.annotations.Nullable;

/** The name of a cell of state: a byte that says what the cell holds, then bytes that say which. */
@Internal
public final class CellId implements Comparable<CellId> {
  /** What a cell holds. Savepoints hold the ordinals, so add only at the end. */
  public enum Kind {
    HEADER,
    SETTINGS,
    KEY,
    PAGE,
    AGENDA,
    ALARMS,
    BACKLOG
  }

  private final byte[] bytes;
  private final int from;
  private final int length;
  private final int hash;

  CellId(byte[] bytes, int from, int length) {
    this.bytes = bytes;
    this.from = from;
    this.length = length;
    this.hash = hash(bytes, from, length);
  }

  public static CellId of(Kind kind, long... numbers) {
    ByteSink out = new ByteSink();
    out.write(kind.ordinal());
    for (long number : numbers) {
      out.writeLong(number);
    }
    return of(out.take());
  }

  /** The id of a key's cell, as a view of {@code scratch} that lasts until its next use. */
  public static <K> CellId ofKey(K key, Coder<K> keyCoder, ByteSink scratch) {
    scratch.reset();
    scratch.write(Kind.KEY.ordinal());
    scratch.write(keyCoder, key);
    return new CellId(scratch.array(), 0, scratch.size());
  }

  private static CellId of(byte[] bytes) {
    return new CellId(bytes, 0, bytes.length);
  }

  public static Coder<CellId> coder() {
    return CellIdCoder.INSTANCE;
  }

  public boolean is(Kind kind) {
    return bytes[from] == kind.ordinal();
  }

  public <K> K key(Coder<K> keyCoder) {
    ByteSource in = new ByteSource(bytes);
    in.moveTo(bytes, from + 1);
    return in.read(keyCoder);
  }

  /** A copy that does not keep alive the buffer that this is a view of. */
  public CellId detached() {
    return of(toByteArray());
  }

  public byte[] toByteArray() {
    return Arrays.copyOfRange(bytes, from, from + length);
  }

  public void writeFramed(ByteSink out) {
    out.writeLong(length);
    out.write(bytes, from, length);
  }

  /** The shard that owns this key. State is laid out by it, so it can never change. */
  public int shard(int shards) {
    return (int) ((Integer.toUnsignedLong(hash * 0x9E3779B9) * shards) >>> 32);
  }

  private static int hash(byte[] bytes, int from, int length) {
    int hash = 0x811C9DC5;
    for (int i = from; i < from + length; i++) {
      hash = (hash ^ (bytes[i] & 0xFF)) * 0x01000193;
    }
    return hash ^ (hash >>> 15);
  }

  @Override
  public int compareTo(CellId other) {
    return Arrays.compareUnsigned(
        bytes, from, from + length, other.bytes, other.from, other.from + other.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CellId that
        && hash == that.hash
        && Arrays.equals(
            bytes, from, from + length, that.bytes, that.from, that.from + that.length);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return Kind.values()[bytes[from]] + Arrays.toString(toByteArray());
  }

  /** Flink stores this class's serialized form in savepoints, so its name and UID are fixed. */
  private static final class CellIdCoder extends AtomicCoder<CellId> {
    private static final long serialVersionUID = 1;
    static final CellIdCoder INSTANCE = new CellIdCoder();

    @Override
    public void encode(CellId id, OutputStream out) throws IOException {
      ByteArrayCoder.of().encode(id.toByteArray(), out);
    }

    @Override
    public CellId decode(InputStream in) throws IOException {
      return of(ByteArrayCoder.of().decode(in));
    }

    @Override
    public boolean consistentWithEquals() {
      return true;
    }
  }
}
