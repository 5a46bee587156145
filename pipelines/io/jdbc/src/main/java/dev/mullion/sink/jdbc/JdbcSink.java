package dev.mullion.sink.jdbc;

import dev.mullion.job.Secret;
import dev.mullion.job.Setting;
import dev.mullion.job.Settings;
import dev.mullion.sink.Feed;
import dev.mullion.sink.SinkContext;
import dev.mullion.sink.SinkExpression;
import dev.mullion.sink.deliver.DeliveringSink;
import dev.mullion.sink.deliver.Delivery;
import dev.mullion.sink.deliver.Destination;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * {@code jdbc: {url, table, key, user, password, retry_for}}: one row for each {@code result_id},
 * or for each value of {@code key}.
 */
public final class JdbcSink implements DeliveringSink {
  private static final int BATCH_SIZE = 2_000;

  private final Settings jdbc;
  private final Database database;
  private final List<String> table;
  private final RowKey key;
  private final ZoneId zone;
  private final Delivery delivery;
  private Precedence.Run run = new Precedence.Run(UUID.randomUUID().toString(), null, true);

  public JdbcSink(Settings entry, SinkContext context) {
    jdbc =
        entry
            .only("jdbc")
            .require("jdbc")
            .settings()
            .only("url", "table", "key", "user", "password", Delivery.RETRY_FOR);
    Setting url = jdbc.require("url", "jdbc:postgresql://localhost/shop");
    SqlDialect dialect =
        Arrays.stream(SqlDialect.values())
            .filter(known -> url.text().startsWith(known.prefix()))
            .findFirst()
            .orElseThrow(() -> url.error("url must begin with jdbc:postgresql: or jdbc:sqlite:"));
    Map<String, Secret> login = new HashMap<>();
    for (String part : List.of("user", "password")) {
      jdbc.find(part).ifPresent(value -> login.put(part, value.secret()));
    }
    database =
        new Database(dialect, dialect == SqlDialect.SQLITE ? fileUrl(url) : url.secret(), login);

    Setting name = jdbc.require("table", "results");
    table = List.of(name.text().split("\\.", -1));
    if (table.size() > (dialect == SqlDialect.SQLITE ? 1 : 2) || table.contains("")) {
      throw name.invalid("must be a table's name or, on PostgreSQL, schema.table");
    }
    key = jdbc.find("key").map(RowKey::read).orElse(RowKey.NONE);
    zone = context.zone();
    // The query may hold a password, even where the job did not take it from the environment.
    String label = "the table " + name + " in " + url.toString().replaceFirst("\\?.*", "");
    delivery = Delivery.of(label, BATCH_SIZE, jdbc, context);
  }

  /** A relative path starts where every other path in a job does. */
  private static Secret fileUrl(Setting url) {
    String prefix = SqlDialect.SQLITE.prefix();
    String file = url.text().substring(prefix.length());
    if (file.isEmpty() || file.startsWith(":") || file.startsWith("file:")) {
      throw url.invalid("must name a file, as in jdbc:sqlite:results.db");
    }
    Path path = url.folder().resolve(file).toAbsolutePath();
    return new Secret(prefix + path, url.toString());
  }

  @Override
  public Reads reads() {
    return Reads.EVERY_CHANGE;
  }

  @Override
  public List<String> rowKey() {
    return key.fields();
  }

  @Override
  public Delivery delivery() {
    return delivery;
  }

  @Override
  public Destination destination(Feed feed) {
    return opener(feed);
  }

  @Override
  public void prepare(Feed feed) {
    delivery.probe(
        () -> {
          TableWriter writer = opener(feed).open();
          try {
            beginRun(writer.table(), feed);
            return writer;
          } catch (SQLException e) {
            writer.close();
            throw TableWriter.judged(e, database.dialect());
          }
        });
  }

  private TableWriter.Opener opener(Feed feed) {
    return new TableWriter.Opener(database, table, key, zone, feed, run);
  }

  private void beginRun(ResultTable found, Feed feed) throws SQLException {
    run = new Precedence.Run(run.id(), null, found.hasRows());
    if (!found.namesakes().isEmpty()) {
      warn(
          "rows go to %s, and not to %s; drop or rename the one that you do not want"
              .formatted(found.quoted(), String.join(" or ", found.namesakes())));
    }
    if (feed.panes() != Feed.Panes.SINGLE && !found.has(ResultTable.RUN)) {
      run = new Precedence.Run(run.id(), found.writtenBeforeNow().orElse(null), run.foundRows());
      if (run.writtenBefore() == null) {
        warn(
            "an earlier run's row stays if its revision is higher; to have it corrected, add the column %s text"
                .formatted(ResultTable.RUN));
      }
    }
  }

  private void warn(String text) {
    System.err.println(delivery.label() + ": " + delivery.redactor().scrub(text));
  }

  @Override
  public void check(Feed feed) {
    for (Setting field : jdbc.find("key").map(Setting::list).orElse(List.of())) {
      SinkExpression.requireField(field.text(), field, feed);
    }
    if (feed.panes() == Feed.Panes.DISCARDING) {
      throw jdbc.error(
          "a table keeps only each window's newest pane, which with panes: discarding is a part of"
              + " its result; give \"%s\" panes: accumulating".formatted(feed.from()));
    }
  }

  @Override
  public void checkForCluster() {
    if (database.dialect() == SqlDialect.SQLITE) {
      throw jdbc.error("each worker of a cluster would write its own SQLite file; use PostgreSQL");
    }
  }
}
