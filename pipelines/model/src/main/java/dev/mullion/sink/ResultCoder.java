package dev.mullion.sink;

import dev.mullion.row.RowCoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.util.VarInt;

/** Encodes a {@link Result}. */
public final class ResultCoder extends AtomicCoder<Result> {
  private static final long serialVersionUID = 1;

  private static final ResultCoder INSTANCE = new ResultCoder();

  private ResultCoder() {}

  public static ResultCoder of() {
    return INSTANCE;
  }

  @Override
  public void encode(Result result, OutputStream out) throws IOException {
    RowCoder.of().encode(result.row(), out);
    VarInt.encode(result.revision(), out);
    out.write(
        switch (result.change()) {
          case PUT -> 0;
          case RETRACT -> 1;
          case DROP -> 2;
        });
    out.write(result.partial() ? 1 : 0);
  }

  @Override
  public Result decode(InputStream in) throws IOException {
    return new Result(
        RowCoder.of().decode(in),
        VarInt.decodeLong(in),
        switch (in.read()) {
          case 0 -> Result.Change.PUT;
          case 1 -> Result.Change.RETRACT;
          default -> Result.Change.DROP;
        },
        in.read() == 1);
  }
}
