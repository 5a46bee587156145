package dev.mullion.sink.jdbc;

import dev.mullion.sink.Feed;
import dev.mullion.sink.Result;
import dev.mullion.sink.deliver.DeliveryException;
import dev.mullion.sink.deliver.Destination;
import dev.mullion.sink.deliver.Refusal;
import dev.mullion.sink.deliver.RefusedRowsException;
import dev.mullion.sink.deliver.ShortIds;
import dev.mullion.transforms.event.Event;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Applies each batch to the table in one transaction, and says whose fault a failure is. */
final class TableWriter implements Destination.Connection {
  record Opener(
      Database database, List<String> table, RowKey key, ZoneId zone, Feed feed, Precedence.Run run)
      implements Destination {
    @Override
    public TableWriter open() throws DeliveryException, ReflectiveOperationException, SQLException {
      java.sql.Connection connection = null;
      TableWriter writer = null;
      try {
        connection = database.connect();
        Sql sql = new Sql(connection, database.dialect(), zone);
        writer = new TableWriter(sql, ResultTable.open(sql, table, key, feed), this);
        return writer;
      } catch (SQLException e) {
        throw judged(e, database.dialect());
      } catch (RefusedRowsException e) {
        // These are the columns that every row needs.
        throw DeliveryException.refused(String.valueOf(e.getMessage()));
      } finally {
        if (writer == null && connection != null) {
          connection.close();
        }
      }
    }
  }

  private final Sql sql;
  private final ResultTable table;
  private final Feed feed;
  private final Changes changes;

  private TableWriter(Sql sql, ResultTable table, Opener settings) {
    this.sql = sql;
    this.table = table;
    this.feed = settings.feed().withIds(new ShortIds(settings.feed().ids()));
    this.changes = new Changes(sql, new Precedence(table, feed, settings.run()));
  }

  ResultTable table() {
    return table;
  }

  @Override
  public void send(List<Event<Result>> batch) throws DeliveryException, RefusedRowsException {
    run(true, () -> changes.apply(batch));
  }

  @Override
  public void rehearse(List<Event<Result>> batch) throws DeliveryException, RefusedRowsException {
    run(false, () -> changes.apply(batch));
  }

  @Override
  public void withdraw(Event<Result> result) throws DeliveryException, RefusedRowsException {
    if (feed.panes() != Feed.Panes.SINGLE) {
      run(true, () -> changes.withdraw(result));
    }
  }

  @Override
  public void close() throws SQLException {
    sql.connection().close();
  }

  private void run(boolean keep, Sql.Work work) throws DeliveryException, RefusedRowsException {
    try {
      if (sql.connection().isClosed()) {
        throw DeliveryException.passing("the connection was closed");
      }
      table.refresh();
      sql.transaction(keep, work);
    } catch (SQLException e) {
      SQLException cause = causeOf(e);
      SqlDialect.Fault fault = sql.dialect().faultOf(cause);
      // The later lines repeat the row, with its run, and a rejected row's id rests on this text.
      String problem = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
      Optional<String> unfilled =
          fault == SqlDialect.Fault.NULL ? neverFilled(problem) : Optional.empty();
      if (unfilled.isPresent()) {
        throw DeliveryException.refused(
            "its column \"%s\" may not be null, and \"%s\" has no such field; give the column a default"
                .formatted(unfilled.get(), feed.from()));
      }
      if (fault == SqlDialect.Fault.NULL || fault == SqlDialect.Fault.ROW) {
        throw new RefusedRowsException(Refusal.ofContent(problem));
      }
      throw judged(e, sql.dialect());
    }
  }

  /** A column that {@code problem} names, that needs a value, and that no row can give one. */
  private Optional<String> neverFilled(String problem) {
    return table.columns().stream()
        .filter(column -> column.notNull() && !column.filledIn())
        .map(Catalog.Column::name)
        .filter(name -> problem.contains(name) && !feed.mayHave(name) && !ResultTable.isOwn(name))
        .findFirst();
  }

  static DeliveryException judged(SQLException failure, SqlDialect dialect) {
    SQLException cause = causeOf(failure);
    String problem = String.valueOf(cause.getMessage());
    return dialect.faultOf(cause) == SqlDialect.Fault.PASSING
        ? DeliveryException.passing(problem)
        : DeliveryException.refused(problem);
  }

  /** A batch's own message repeats the whole statement; the next one says what was wrong. */
  private static SQLException causeOf(SQLException failure) {
    return failure.getNextException() == null ? failure : failure.getNextException();
  }
}
