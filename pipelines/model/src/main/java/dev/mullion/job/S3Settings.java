package dev.mullion.job;

import dev.mullion.storage.S3Store;
import dev.mullion.storage.StoragePath;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Pattern;

/** Reads {@code s3: {endpoint, region}} at a job's top, and the {@code s3://} paths below it. */
public final class S3Settings {
  public static final String KEY = "s3";

  private static final Pattern BUCKET = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{1,254}");
  private static final Pattern REGION = Pattern.compile("[A-Za-z0-9_-]{1,64}");
  private static final String CREDENTIALS =
      "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY on each machine, or use a profile or a role";

  private S3Settings() {}

  /** The store that a job names, given the settings at its top. */
  public static S3Store read(Settings job) {
    return job.find(KEY).map(s3 -> store(s3.settings())).orElse(S3Store.DEFAULT);
  }

  private static S3Store store(Settings s3) {
    for (String key : s3.entries().keySet()) {
      if (key.matches("(?i).*(key|secret|token|password).*")) {
        s3.refuse(key, "does not belong in a job file; " + CREDENTIALS);
      }
    }
    s3.only("endpoint", "region");
    return new S3Store(
        s3.find("endpoint").map(S3Settings::endpoint).orElse(null),
        s3.find("region").map(S3Settings::region).orElse(null));
  }

  /** The object or folder that {@code value}, which begins with a scheme, names. */
  static StoragePath path(Setting value, Settings job) {
    String text = value.text();
    if (text.matches("(?s)[^/]*//([^/]*@|[^/]*:[^0-9].*@).*")) {
      throw value.error(value.name() + " must not hold credentials; " + CREDENTIALS);
    }
    if (!text.startsWith(StoragePath.S3)) {
      throw value.invalid("is neither a path on this machine nor one that begins with s3://");
    }
    String[] parts = text.substring(StoragePath.S3.length()).split("/", 2);
    if (!BUCKET.matcher(parts[0]).matches()) {
      throw value.invalid(
          "must begin with a bucket's name, as in s3://bucket/folder/file; a server's address goes in s3: {endpoint: URL}");
    }
    String key = parts.length > 1 ? parts[1] : "";
    if (key.chars().anyMatch(Character::isISOControl)
        || List.of(key.split("/", -1)).stream().anyMatch(part -> part.matches("\\.\\.?"))) {
      throw value.invalid("has . or .. as a folder, or a control character; write the plain key");
    }
    return StoragePath.of(read(job), parts[0], key);
  }

  private static String endpoint(Setting endpoint) {
    if (endpoint.text().contains("@")) {
      throw endpoint.error("endpoint must not hold credentials; " + CREDENTIALS);
    }
    String rule = "must be a URL such as https://store.example.com:9000";
    try {
      URI url = new URI(endpoint.text());
      if (url.getHost() == null
          || url.getRawQuery() != null
          || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
        throw endpoint.invalid(rule);
      }
      return endpoint.text();
    } catch (URISyntaxException e) {
      throw endpoint.invalid(rule);
    }
  }

  private static String region(Setting region) {
    if (!REGION.matcher(region.text()).matches()) {
      throw region.invalid("must be a region's name, such as eu-west-1");
    }
    return region.text();
  }
}
