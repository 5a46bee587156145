package dev.mullion.transforms.combine;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.StructuredCoder;
import org.jspecify.annotations.Nullable;

/** Encodes the results of several aggregates, each by its own coder. Savepoints hold this. */
final class ResultListCoder extends StructuredCoder<List<@Nullable Object>> {
  private static final long serialVersionUID = 1;

  private final List<Coder<?>> coders;

  ResultListCoder(List<Coder<?>> coders) {
    this.coders = coders;
  }

  @Override
  @SuppressWarnings("unchecked") // Each result came from the aggregate whose coder this is.
  public void encode(List<@Nullable Object> results, OutputStream out) throws IOException {
    for (int i = 0; i < coders.size(); i++) {
      ((Coder<@Nullable Object>) coders.get(i)).encode(results.get(i), out);
    }
  }

  @Override
  public List<@Nullable Object> decode(InputStream in) throws IOException {
    List<@Nullable Object> results = new ArrayList<>(coders.size());
    for (Coder<?> coder : coders) {
      results.add(coder.decode(in));
    }
    return results;
  }

  @Override
  public List<? extends Coder<?>> getCoderArguments() {
    return List.of();
  }

  @Override
  public List<? extends Coder<?>> getComponents() {
    return coders;
  }

  @Override
  public void verifyDeterministic() throws NonDeterministicException {
    verifyDeterministic(this, "each result's coder must be deterministic", coders);
  }
}
