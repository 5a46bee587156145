package dev.mullion.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A PostgreSQL server of the tests' own, from the programs of Debian's package. */
public final class Postgres {
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
  private static final List<String> NOT_THERE_YET = List.of("42P01", "42703");

  private final int port = Ports.free();
  private final String password;
  private final Path logs;

  /** Not in the checkout, which the user postgres may be unable to enter. */
  private final Path home = Files.createTempDirectory("mullion-postgres");

  public Postgres(Path logs, String password) throws Exception {
    this.password = password;
    this.logs = logs;
    Path passwordFile = Files.writeString(home.resolve("password"), password);
    if (IS_ROOT) {
      UserPrincipal postgres =
          home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres");
      Files.setOwner(home, postgres);
      Files.setOwner(passwordFile, postgres);
    }
    new Child(
            command(
                "initdb",
                "-N",
                "-EUTF8",
                "--no-locale",
                "-Umullion",
                "-Ascram-sha-256",
                "--pwfile=" + passwordFile),
            Map.of(),
            logs.resolve("initdb.log"))
        .succeed();
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    start();
  }

  /** Ends every server process at once, so that the next start has to recover. */
  public void crash() throws IOException, InterruptedException {
    new Child(command("pg_ctl", "stop", "-mimmediate"), Map.of(), logs.resolve("stop.log"))
        .succeed();
  }

  public void start() throws IOException, InterruptedException {
    String options = "-h %s -p %d -k '' -F".formatted(Ports.HOST, port);
    new Child(command("pg_ctl", "start", "-o", options), Map.of(), logs.resolve("postgres.log"))
        .succeed();
  }

  /** Without the password. */
  public String url() {
    return "jdbc:postgresql://%s:%d/postgres?user=mullion".formatted(Ports.HOST, port);
  }

  /** A connection of the superuser's. */
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), null, password);
  }

  /** Runs statements as the superuser. */
  public void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /**
   * Starts PgBouncer in front of this server, in transaction mode. It has one server connection, so
   * all its clients share that.
   */
  Child startPooler(int poolerPort) throws IOException {
    Path users = Files.writeString(home.resolve("users"), "\"mullion\" \"" + password + "\"\n");
    Path settings =
        Files.writeString(
            home.resolve("pgbouncer.ini"),
            """
            [databases]
            postgres = host=%1$s port=%2$d
            [pgbouncer]
            listen_addr = %1$s
            listen_port = %3$d
            unix_socket_dir =
            auth_type = scram-sha-256
            auth_file = %4$s
            pool_mode = transaction
            default_pool_size = 1
            """
                .formatted(Ports.HOST, port, poolerPort, users));
    List<String> command = asOwner(System.getProperty("pgbouncer", "/usr/sbin/pgbouncer"));
    command.add(settings.toString());
    return new Child(command, Map.of(), logs.resolve("pgbouncer.log"));
  }

  /** Each row's {@code columns} with spaces between, and times as epoch milliseconds. */
  List<String> rows(String table, List<String> columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet found =
            statement.executeQuery("SELECT " + String.join(", ", columns) + " FROM " + table)) {
      while (found.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int i = 1; i <= columns.size(); i++) {
          row.add(
              found.getObject(i) instanceof Timestamp time
                  ? String.valueOf(time.getTime())
                  : found.getString(i));
        }
        rows.add(row.toString());
      }
    } catch (SQLException e) {
      if (!NOT_THERE_YET.contains(e.getSQLState())) {
        throw e;
      }
    }
    return rows;
  }

  /** PostgreSQL and PgBouncer refuse to run as root. */
  private static List<String> asOwner(String program) {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"));
    }
    command.add(program);
    return command;
  }

  private List<String> command(String program, String... arguments) throws IOException {
    List<String> command = asOwner(programs().resolve(program).toString());
    command.addAll(List.of(arguments));
    command.addAll(List.of("-D", home.resolve("data").toString()));
    return command;
  }

  private static Path programs() throws IOException {
    String given = System.getProperty("postgres.bin");
    if (given != null) {
      return Path.of(given);
    }
    Path releases = Path.of("/usr/lib/postgresql");
    try (Stream<Path> each = Files.isDirectory(releases) ? Files.list(releases) : Stream.empty()) {
      // A release of which only the client is installed has a folder too.
      return each.map(release -> release.resolve("bin"))
          .filter(bin -> Files.exists(bin.resolve("initdb")))
          .max(Comparator.naturalOrder())
          .orElseThrow(
              () ->
                  new IOException("install the postgresql package, or give -Dpostgres.bin=FOLDER"));
    }
  }

  /** Not as a {@link Child}, since those are being killed at this moment. */
  private void stop() {
    try {
      new ProcessBuilder(command("pg_ctl", "stop", "-mimmediate"))
          .redirectErrorStream(true)
          .redirectOutput(logs.resolve("stop.log").toFile())
          .start()
          .onExit()
          .join();
      FileUtils.deleteDirectory(home.toFile());
    } catch (IOException e) {
      System.err.println("PostgreSQL may still run in " + home + ": " + e);
    }
  }
}
