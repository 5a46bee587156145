package dev.mullion.registry;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import dev.mullion.fixtures.SampleFolder;
import dev.mullion.fixtures.StandInRegistry;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.JobException;
import dev.mullion.job.Parameters;
import dev.mullion.job.YamlFile;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.Rule;
import org.junit.Test;

public final class RegistryClientTest {
  private static final String SECRET = "hunter2-very-secret";

  @Rule public final SampleFolder folder = new SampleFolder();

  private Registry registry(String yaml) {
    Parameters parameters = new Parameters(Map.of(), name -> SECRET);
    return Registry.read(
        YamlFile.parse("registry: " + yaml, folder.path("job.yaml"), parameters)
            .settings()
            .require("registry"));
  }

  private void assertRefused(String yaml, String words) {
    String message =
        assertThrows(JobException.class, () -> RegistryClient.check(registry(yaml))).getMessage();
    assertThat(message, containsString(words));
    assertFalse(message, message.contains(SECRET));
  }

  @Test
  public void aRegistryThatIsAwayOrMistakenRejectsNothing() throws Exception {
    try (StandInRegistry server = new StandInRegistry(null)) {
      int id = server.add("s", "AVRO", "\"int\"");
      for (int status : List.of(302, 401, 403, 404, 429, 500, 200)) {
        server.failWith(status);
        assertThrows(
            SchemaUnavailableException.class,
            () -> new RegistryClient(registry(server.url())).byId(id));
      }
      server.failWith(0);
      assertThrows(
          SchemaUnavailableException.class,
          () -> new RegistryClient(registry(server.url() + "/wrong")).byId(id));
      assertThrows(
          UnreadableException.class, () -> new RegistryClient(registry(server.url())).byId(id + 1));
    }
  }

  @Test(timeout = 60_000)
  public void askingAgainAtOnceSparesTheRegistryUntilItIsBack() throws Exception {
    try (StandInRegistry server = new StandInRegistry(null)) {
      int id = server.add("s", "AVRO", "\"int\"");
      server.failWith(503);
      RegistryClient.check(registry(server.url()));
      RegistryClient client = new RegistryClient(registry(server.url()));
      assertThrows(SchemaUnavailableException.class, () -> client.byId(id));
      server.failWith(0);
      RegisteredSchema schema = null;
      while (schema == null) {
        try {
          schema = client.byId(id);
        } catch (SchemaUnavailableException e) {
          Thread.sleep(20);
        }
      }
      assertEquals("\"int\"", schema.text());
      assertEquals(3, server.requests());
    }
  }

  @Test
  public void aLoginIsSentAndNeverShown() throws Exception {
    try (StandInRegistry server = new StandInRegistry(null)) {
      int id = server.add("s", "AVRO", "\"int\"");
      server.requireLogin("app", SECRET);
      String url = server.url();
      for (String yaml :
          List.of(
              "{url: '" + url + "/', user: app, password: '${env:P}'}",
              url.replace("//", "//app:${env:P}@"),
              url.replace("//", "//app:" + SECRET + "@"))) {
        assertEquals("\"int\"", new RegistryClient(registry(yaml)).byId(id).text());
        assertEquals("the Schema Registry at " + url, registry(yaml).toString());
      }
      assertRefused(url, "wants a login");
      assertRefused(url.replace("//", "//other:${env:P}@"), "refuses the user and password");
      assertRefused(url.replace("//", "//app:${env:P}/x@"), "must be one URL");
      assertRefused("file:///${env:P}", "must be one URL");
      assertRefused("{url: '" + url + "', truststore: ca.pem}", "does nothing without TLS");
    }
  }

  @Test
  public void tlsChecksTheCertificate() throws Exception {
    Path keys = folder.path("server.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                "server",
                "-dname",
                "CN=registry",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                keys.toString(),
                "-storepass",
                SECRET)
            .redirectErrorStream(true)
            .redirectOutput(folder.path("keytool.log").toFile())
            .start();
    assertEquals(0, keytool.waitFor());
    KeyStore store = KeyStore.getInstance(keys.toFile(), SECRET.toCharArray());
    folder.write(
        "ca.pem",
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getMimeEncoder().encodeToString(store.getCertificate("server").getEncoded())
            + "\n-----END CERTIFICATE-----\n");
    KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    own.init(store, SECRET.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(own.getKeyManagers(), null, null);
    try (StandInRegistry server = new StandInRegistry(tls)) {
      int id = server.add("s", "AVRO", "\"int\"");
      String url = "{url: '" + server.url() + "', ";
      for (String files :
          List.of(
              "truststore: ca.pem}",
              "truststore: server.p12, truststore_password: '${env:P}', keystore: server.p12, keystore_password: '${env:P}'}")) {
        assertEquals("\"int\"", new RegistryClient(registry(url + files)).byId(id).text());
      }
      assertRefused(server.url(), "not trusted");
      assertRefused(url.replace("127.0.0.1", "localhost") + "truststore: ca.pem}", "another host");
      assertRefused(
          url + "truststore: server.p12, truststore_password: wrong}", "holds no certificate");
      assertRefused(url + "keystore: ca.pem}", "holds no private key");
    }
  }
}
