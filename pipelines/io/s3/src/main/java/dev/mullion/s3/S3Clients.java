package dev.mullion.s3;

import dev.mullion.storage.S3Store;
import java.net.URI;
import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Configures the AWS SDK for a store. */
final class S3Clients {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

  private S3Clients() {}

  /** The client has no threads and no connections of its own, so it need not be closed. */
  static S3Client of(S3Store store, AwsCredentialsProvider credentials) {
    S3ClientBuilder builder =
        S3Client.builder()
            .credentialsProvider(credentials)
            .region(regionOf(store))
            .httpClient(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(READ_TIMEOUT)
                    .build());
    if (store.endpoint() != null) {
      builder.endpointOverride(URI.create(store.endpoint()));
    }
    if (store.endpoint() == null
        && System.getenv("AWS_ENDPOINT_URL") == null
        && System.getenv("AWS_ENDPOINT_URL_S3") == null) {
      return builder.crossRegionAccessEnabled(true).build();
    }
    // Other stores seldom have a host name for each bucket, or Amazon's newer checksums.
    return builder
        .forcePathStyle(true)
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
        .build();
  }

  /** Amazon redirects a request to its bucket's region, and other stores mostly ignore it. */
  private static Region regionOf(S3Store store) {
    return store.region() != null
        ? Region.of(store.region())
        : new AwsRegionProviderChain(
                new SystemSettingsRegionProvider(),
                new AwsProfileRegionProvider(),
                () -> Region.US_EAST_1)
            .getRegion();
  }
}
