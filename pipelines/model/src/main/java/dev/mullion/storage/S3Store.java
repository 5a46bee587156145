package dev.mullion.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which S3 service a bucket is in. It holds no credentials: each process finds its own.
 *
 * @param endpoint null for the one that the AWS SDK finds
 * @param region null for the one that the AWS SDK finds
 */
public record S3Store(@Nullable String endpoint, @Nullable String region) {
  public static final S3Store DEFAULT = new S3Store(null, null);

  /** Reads what {@link #qualifier} gave. */
  static S3Store ofQualifier(String qualifier) {
    if (qualifier.isEmpty()) {
      return DEFAULT;
    }
    String[] parts = qualifier.split("[,@]", -1);
    return new S3Store(decode(parts[0]), decode(parts[1]));
  }

  /** What stands before the bucket in a {@link StoragePath#spec}. */
  String qualifier() {
    return equals(DEFAULT) ? "" : encode(endpoint) + "," + encode(region) + "@";
  }

  private static String encode(@Nullable String text) {
    return URLEncoder.encode(Objects.requireNonNullElse(text, ""), UTF_8);
  }

  private static @Nullable String decode(String text) {
    return text.isEmpty() ? null : URLDecoder.decode(text, UTF_8);
  }
}
