package dev.mullion.sink.jdbc;

import dev.mullion.row.ValueType;
import dev.mullion.row.Values;
import java.math.BigDecimal;
import java.security.cert.CertificateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Where PostgreSQL and SQLite differ. */
enum SqlDialect {
  POSTGRESQL("jdbc:postgresql:", "org.postgresql.Driver") {
    @Override
    Map<String, String> connectionDefaults() {
      return Map.of(
          "socketTimeout", "120",
          "ApplicationName", "mullion",
          // Behind a pooler, a statement prepared on one server connection is unknown to the next.
          "prepareThreshold", "0",
          // So that it is not parsed again for every row.
          "reWriteBatchedInserts", "true");
    }

    @Override
    String columnType(Object value) {
      if (value instanceof BigDecimal) {
        return "numeric";
      }
      if (value instanceof Instant) {
        return TIME_TYPE;
      }
      if (value instanceof Boolean) {
        return "boolean";
      }
      return value instanceof List || value instanceof Map ? "jsonb" : "text";
    }

    @Override
    String keyType(ValueType type) {
      return switch (type) {
        case INTEGER, DECIMAL, DOUBLE -> "numeric";
        case TIME -> TIME_TYPE;
        case BOOLEAN -> "boolean";
        default -> "text";
      };
    }

    @Override
    String inByteOrder(String text) {
      return text + " COLLATE \"C\"";
    }

    /** As text of no stated type, which the server reads as whatever type the column has. */
    @Override
    void bind(PreparedStatement statement, int index, @Nullable Object value, ZoneId zone)
        throws SQLException {
      String text = value == null ? null : Values.text(withoutNul(value), zone);
      statement.setObject(index, text, Types.OTHER);
    }

    @Override
    Catalog catalog(Sql sql) {
      return new PostgresCatalog(sql);
    }

    /** The first cast rounds as storing does. The second is for types such as json. */
    @Override
    String comparable(String value, String type) {
      return "CAST(CAST(%s AS %s) AS text)".formatted(value, type);
    }

    @Override
    Fault faultOf(SQLException failure) {
      String state = Objects.requireNonNullElse(failure.getSQLState(), "08000");
      return switch (state) {
        case "23502" -> Fault.NULL;
        // A value for a generated column; a trigger's RAISE.
        case "428C9", "P0001" -> Fault.ROW;
        // The driver's own: no password was given, or the server lacks TLS.
        case "08004" -> Fault.LASTING;
        // PgBouncer gives this one state to all that it reports.
        case "08P01" ->
            POOLER_REFUSAL.matcher(String.valueOf(failure.getMessage())).find()
                ? Fault.LASTING
                : Fault.PASSING;
        default ->
            switch (state.substring(0, 2)) {
              // Ids that are stored alike, bad data, a broken constraint and a passed limit.
              case "21", "22", "23", "44", "54" -> Fault.ROW;
              // A missing feature, a wrong login, a wrong name and a missing right.
              case "0A", "28", "3D", "3F", "42" -> Fault.LASTING;
              default ->
                  ExceptionUtils.indexOfType(failure, CertificateException.class) >= 0
                      ? Fault.LASTING
                      : Fault.PASSING;
            };
      };
    }
  },

  SQLITE("jdbc:sqlite:", "org.sqlite.JDBC") {
    @Override
    Map<String, String> connectionDefaults() {
      return Map.of("busy_timeout", "30000", "transaction_mode", "IMMEDIATE");
    }

    /** A numeric column reads bound text as a number, and one with no type keeps it as text. */
    @Override
    String columnType(Object value) {
      if (value instanceof Instant) {
        return TIME_TYPE;
      }
      return value instanceof BigDecimal ? "numeric" : "";
    }

    /** A numeric column keeps 15 digits, and would take two longer numbers for one key. */
    @Override
    String keyType(ValueType type) {
      return type == ValueType.TIME ? TIME_TYPE : "text";
    }

    @Override
    String inByteOrder(String text) {
      return text;
    }

    @Override
    void bind(PreparedStatement statement, int index, @Nullable Object value, ZoneId zone)
        throws SQLException {
      if (value == null || value instanceof Boolean) {
        statement.setObject(index, value);
      } else {
        statement.setString(index, Values.text(value, zone));
      }
    }

    @Override
    Catalog catalog(Sql sql) {
      return new SqliteCatalog(sql);
    }

    @Override
    String comparable(String value, String type) {
      return value;
    }

    @Override
    Fault faultOf(SQLException failure) {
      return switch (failure.getErrorCode()) {
        // Busy, locked, an I/O error or a full disk.
        case 5, 6, 10, 13 -> Fault.PASSING;
        // Too big, a broken constraint or a wrong type.
        case 18, 19, 20 ->
            String.valueOf(failure.getMessage()).startsWith("[SQLITE_CONSTRAINT_NOTNULL]")
                ? Fault.NULL
                : Fault.ROW;
        default -> Fault.LASTING;
      };
    }
  };

  /** What a failure is put down to. */
  enum Fault {
    /** The database is away or busy. */
    PASSING,
    /** Something that the user must mend. */
    LASTING,
    /** What some row holds. */
    ROW,
    /** A null in a column that may have none. */
    NULL
  }

  private static final String TIME_TYPE = "timestamptz";

  private static final Pattern POOLER_REFUSAL =
      Pattern.compile("authentication failed|no such (database|user)|unsupported startup");

  private final String prefix;
  private final String driver;

  SqlDialect(String prefix, String driver) {
    this.prefix = prefix;
    this.driver = driver;
  }

  String prefix() {
    return prefix;
  }

  String driver() {
    return driver;
  }

  abstract Map<String, String> connectionDefaults();

  /** The type of a new column whose first value is {@code value}. */
  abstract String columnType(Object value);

  /**
   * The type of a new column for a key field. Keys compare by their text, so 7 may be followed by
   * "a7" unless their type is known.
   */
  abstract String keyType(ValueType type);

  /** The SQL {@code text}, to be compared whatever the database's language. */
  abstract String inByteOrder(String text);

  /** Whether a column of this type, as its catalog spells it, holds instants. */
  static boolean holdsInstants(String type) {
    return type.matches("(?i)" + TIME_TYPE + "|timestamp(\\(\\d\\))? with time zone");
  }

  abstract void bind(PreparedStatement statement, int index, @Nullable Object value, ZoneId zone)
      throws SQLException;

  abstract Catalog catalog(Sql sql);

  /** The SQL {@code value}, in a form that equals what a column of {@code type} keeps of it. */
  abstract String comparable(String value, String type);

  abstract Fault faultOf(SQLException failure);

  /** PostgreSQL cannot store U+0000, and one event that holds it must not stop a job for good. */
  private static Object withoutNul(Object value) {
    if (Values.isText(value)) {
      return value.toString().replace('\0', '\ufffd');
    }
    if (value instanceof List<?> list) {
      return list.stream().map(item -> item == null ? null : withoutNul(item)).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(withoutNul(key), item == null ? null : withoutNul(item)));
      return copy;
    }
    return value;
  }
}
