package dev.mullion.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** S3Proxy on loopback, with one bucket in memory. It checks every request's signature. */
final class S3Server {
  static final String BUCKET = "lake";
  static final String KEY = fromBuild("AWS_ACCESS_KEY_ID");
  static final String SECRET = fromBuild("AWS_SECRET_ACCESS_KEY");

  /** The plugin is built for this Flink, and a later one does not start beside it. */
  static final boolean FLINK_HAS_PLUGIN = System.getProperty("flink.version").startsWith("1.20.");

  private final String endpoint;
  private final S3Client client;

  S3Server(Path folder, int port) throws Exception {
    endpoint = endpointAt(port);
    Files.writeString(
        folder.resolve("s3proxy.conf"),
        """
        s3proxy.endpoint=%s
        s3proxy.authorization=aws-v2-or-v4
        s3proxy.identity=%s
        s3proxy.credential=%s
        jclouds.provider=transient
        jclouds.identity=unused
        jclouds.credential=unused
        """
            .formatted(endpoint, KEY, SECRET));
    Child server =
        new Child(
            Child.java("s3", "-Xmx1g", "org.gaul.s3proxy.Main", "--properties", "s3proxy.conf"),
            Map.of(),
            folder.resolve("s3proxy.log"));
    client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint))
            .region(Region.US_EAST_1)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .build();
    Wait.until(
        "S3Proxy is up",
        () -> {
          server.requireAlive();
          try {
            return client.listBuckets() != null;
          } catch (SdkClientException notYet) {
            return false;
          }
        });
    client.createBucket(request -> request.bucket(BUCKET));
  }

  /** Gives the Flink cluster in {@code home} its plugin, and returns the settings for that. */
  static String installPlugin(Path home, int port) throws IOException {
    if (!FLINK_HAS_PLUGIN) {
      return "";
    }
    Files.createSymbolicLink(
        Files.createDirectories(home.resolve("plugins")).resolve("s3-fs-presto"),
        Child.HOME.resolve("cluster/target/lib/s3-fs-presto"));
    return "s3.endpoint: %s\ns3.path.style.access: true\n".formatted(endpointAt(port));
  }

  String endpoint() {
    return endpoint;
  }

  void put(String key, String text) {
    client.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromString(text));
  }

  byte[] bytes(String key) {
    return client.getObjectAsBytes(request -> request.bucket(BUCKET).key(key)).asByteArray();
  }

  String text(String key) {
    return new String(bytes(key), UTF_8);
  }

  /** The keys that begin with {@code prefix}, in order, but for those of folders. */
  List<String> keys(String prefix) {
    return client
        .listObjectsV2Paginator(request -> request.bucket(BUCKET).prefix(prefix))
        .contents()
        .stream()
        .map(S3Object::key)
        .filter(key -> !key.endsWith("/"))
        .sorted()
        .toList();
  }

  private static String endpointAt(int port) {
    return "http://" + Ports.HOST + ":" + port;
  }

  private static String fromBuild(String variable) {
    return Objects.requireNonNull(System.getenv(variable), "pom.xml sets " + variable);
  }
}
