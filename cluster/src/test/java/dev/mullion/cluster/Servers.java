package dev.mullion.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;

/** The servers that all tests share. Each starts when first needed and ends with the tests. */
final class Servers {
  /** Every server's log and every job's files, kept for a look after a failure. */
  static final Path FOLDER = Child.HOME.resolve("cluster/target/servers");

  /** The password of the broker's secure listener and of the database. */
  static final String SECRET = "secret-" + UUID.randomUUID();

  /** What the Flink cluster states, beside all of conf/flink. */
  static final Duration CHECKPOINT_TIMEOUT = Duration.ofMinutes(7);

  static final int DEFAULT_PARALLELISM = 2;

  private static final String SECURE_ADDRESS = Ports.HOST + ":" + Ports.free();

  private static final int S3_PORT = Ports.free();

  private static Broker broker;
  private static S3Server s3;
  private static FlinkCluster flink;
  private static Postgres postgres;

  static {
    FileUtils.deleteQuietly(FOLDER.toFile());
  }

  private Servers() {}

  static Broker broker() throws Exception {
    if (broker == null) {
      Path folder = Files.createDirectories(FOLDER.resolve("kafka"));
      keytool(
          folder, "-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "SAN=ip:127.0.0.1");
      keytool(folder, "-exportcert", "-rfc", "-file", certificate().toString());
      broker =
          new Broker(
              folder,
              ",SASL_SSL://" + SECURE_ADDRESS,
              """
              ssl.keystore.location=keys.p12
              ssl.keystore.type=PKCS12
              ssl.keystore.password=for-tests
              sasl.enabled.mechanisms=PLAIN
              listener.name.sasl_ssl.plain.sasl.jaas.config=\
              org.apache.kafka.common.security.plain.PlainLoginModule required user_mullion="%s";
              """
                  .formatted(SECRET));
    }
    return broker;
  }

  /** The broker's listener for TLS with SASL, where the user is mullion. */
  static String secureAddress() {
    return SECURE_ADDRESS;
  }

  static Path certificate() {
    return FOLDER.resolve("kafka/broker.pem");
  }

  static FlinkCluster flink() throws Exception {
    if (flink == null) {
      String s3Settings = S3Server.installPlugin(FOLDER.resolve("flink"), S3_PORT);
      flink =
          new FlinkCluster(
              FOLDER.resolve("flink"),
              Ports.free(),
              Files.readString(Child.HOME.resolve("conf/flink/config.yaml"))
                  + s3Settings
                  + "execution.checkpointing.timeout: %d s\nparallelism.default: %d\n"
                      .formatted(CHECKPOINT_TIMEOUT.toSeconds(), DEFAULT_PARALLELISM));
      flink.awaitStart();
    }
    return flink;
  }

  static S3Server s3() throws Exception {
    if (s3 == null) {
      s3 = new S3Server(Files.createDirectories(FOLDER.resolve("s3")), S3_PORT);
    }
    return s3;
  }

  static Postgres postgres() throws Exception {
    if (postgres == null) {
      postgres = new Postgres(Files.createDirectories(FOLDER.resolve("postgres")), SECRET);
    }
    return postgres;
  }

  private static void keytool(Path folder, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-keystore", "keys.p12", "-storepass", "for-tests"));
    new Child(command, Map.of(), folder.resolve("keytool.log")).succeed();
  }
}
