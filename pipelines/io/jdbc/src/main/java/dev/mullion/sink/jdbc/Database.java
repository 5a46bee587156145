package dev.mullion.sink.jdbc;

import dev.mullion.job.Secret;
import dev.mullion.sink.deliver.DeliveryException;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A database and the login for it. */
record Database(SqlDialect dialect, Secret url, Map<String, Secret> login) implements Serializable {
  /** This driver logs a URL that it cannot parse, password and all. Held, or the level is lost. */
  private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

  static {
    POSTGRESQL_LOG.setLevel(Level.OFF);
  }

  /** Not through {@code DriverManager}, which does not see a driver that came with a Flink job. */
  Connection connect() throws SQLException, DeliveryException, ReflectiveOperationException {
    Properties properties = new Properties();
    properties.putAll(dialect.connectionDefaults());
    login.forEach((key, value) -> properties.put(key, value.reveal()));
    Driver driver =
        Class.forName(dialect.driver()).asSubclass(Driver.class).getConstructor().newInstance();
    if (!driver.acceptsURL(url.reveal())) {
      // The driver's own message repeats the URL, with any password in it.
      throw DeliveryException.refused(
          "the url cannot be read; write it as jdbc:postgresql://host:port/database");
    }
    return driver.connect(url.reveal(), properties);
  }
}
