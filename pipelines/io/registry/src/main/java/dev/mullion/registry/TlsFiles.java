package dev.mullion.registry;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.mullion.job.Secret;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The certificates for a registry. They are read at launch, so workers need no copy of the files.
 */
final class TlsFiles implements Serializable {
  private static final long serialVersionUID = 1;

  static final List<String> KEYS =
      List.of("truststore", "truststore_password", "keystore", "keystore_password");

  private final @Nullable Store trusted;
  private final @Nullable Store own;

  private TlsFiles(@Nullable Store trusted, @Nullable Store own) {
    this.trusted = trusted;
    this.own = own;
  }

  /** Null if the JVM's own certificates are to be used. */
  static @Nullable TlsFiles read(Settings registry) {
    Store trusted = Store.read(registry, "truststore");
    Store own = Store.read(registry, "keystore");
    return trusted == null && own == null ? null : new TlsFiles(trusted, own);
  }

  SSLSocketFactory sockets() throws IOException, GeneralSecurityException {
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted == null ? null : trusted.load());
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(own == null ? null : own.load(), own == null ? null : own.password());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context.getSocketFactory();
  }

  private static final class Store implements Serializable {
    private static final long serialVersionUID = 1;

    private final byte[] bytes;
    private final @Nullable Secret password;

    private Store(byte[] bytes, @Nullable Secret password) {
      this.bytes = bytes;
      this.password = password;
    }

    static @Nullable Store read(Settings registry, String key) {
      String passwordKey = key + "_password";
      Setting file = registry.find(key).orElse(null);
      if (file == null) {
        registry.refuse(passwordKey, "does nothing without " + key);
        return null;
      }
      Store store =
          new Store(
              SettingFiles.read(file),
              registry.find(passwordKey).map(Setting::secret).orElse(null));
      boolean isOwn = key.equals("keystore");
      try {
        KeyStore entries = store.load();
        for (String alias : Collections.list(entries.aliases())) {
          if (!isOwn || entries.getKey(alias, store.password()) != null) {
            return store;
          }
        }
      } catch (IOException | GeneralSecurityException e) {
        // What the JDK says of a wrong file or password is no help.
      }
      throw file.invalid(
          "holds no %s that can be read; give a %sPKCS #12 or JKS file, and check %s"
              .formatted(isOwn ? "private key" : "certificate", isOwn ? "" : "PEM, ", passwordKey));
    }

    char @Nullable [] password() {
      return password == null ? null : password.reveal().toCharArray();
    }

    KeyStore load() throws IOException, GeneralSecurityException {
      KeyStore entries = KeyStore.getInstance("PKCS12");
      if (!new String(bytes, US_ASCII).contains("-----BEGIN CERTIFICATE")) {
        entries.load(new ByteArrayInputStream(bytes), password());
        return entries;
      }
      entries.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(bytes))) {
        entries.setCertificateEntry("pem-" + entries.size(), certificate);
      }
      return entries;
    }
  }
}
