import java.math.BigDecimal;
import java.sql.*;
import java.time.*;
import java.util.*;

/** Reads and writes the table `t` of the server that the PG variables name. */
public class WithJdbc {
  static final long KEY = 9007199254740993L;
  static final String NAME = "it's \\ \u96ea";
  static final BigDecimal PRICE = new BigDecimal("12345678901234567890.12");
  static final LocalDate DAY = LocalDate.parse("2024-02-29");
  static final OffsetDateTime AT = OffsetDateTime.parse("2024-02-29T23:59:59.123456Z");
  static final LocalDateTime WALL = LocalDateTime.parse("1999-12-31T23:59:59.000001");
  static final byte[] BYTES = {0, -1};

  public static void main(String[] args) throws SQLException {
    var env = System.getenv();
    var url = "jdbc:postgresql://%s:%s/%s?sslmode=verify-full&sslrootcert=%s"
        .formatted(env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"), env.get("PGSSLROOTCERT"));
    try (var connection = DriverManager.getConnection(url, env.get("PGUSER"), env.get("PGPASSWORD"))) {
      same(true, connection.isValid(60));
      write(connection);
      read(connection);
      checkMetadata(connection);
      checkCursorAndFailures(connection);
      try (var delete = connection.prepareStatement("DELETE FROM t WHERE id = ANY(?)")) {
        delete.setArray(1, connection.createArrayOf("bigint", new Long[] {1L, 2L, 3L, 4L, 5L, 6L, 7L}));
        same(7, delete.executeUpdate());
      }
    }
  }

  static void write(Connection connection) throws SQLException {
    try (var insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::jsonb)")) {
      for (long id : new long[] {1, 2, 3, 4, 5, 6, KEY}) {
        var tags = connection.createArrayOf("text", new String[] {"a,b", null});
        Object[] values = {id, NAME, PRICE, 0.1, true, DAY, AT, WALL, BYTES, tags, "{\"k\":[1]}"};
        for (int at = 0; at < values.length; at++) insert.setObject(at + 1, values[at]);
        if (id % 2 == 0) {
          insert.setDate(6, java.sql.Date.valueOf(DAY));
          insert.setTimestamp(7, Timestamp.from(AT.toInstant()));
          insert.setTimestamp(8, Timestamp.valueOf(WALL));
        }
        if (id < 3) same(1, insert.executeUpdate());
        else insert.addBatch();
      }
      same("[1, 1, 1, 1, 1]", Arrays.toString(insert.executeBatch()));
      insert.setLong(1, 7);
      int[] types = {Types.VARCHAR, Types.DECIMAL, Types.DOUBLE, Types.BOOLEAN, Types.DATE, Types.TIMESTAMP,
        Types.TIMESTAMP, Types.BINARY, Types.ARRAY, Types.VARCHAR};
      for (int at = 0; at < types.length; at++) insert.setNull(at + 2, types[at]);
      same(1, insert.executeUpdate());
    }
  }

  /** From its sixth run on, the driver asks for a statement's results in binary. */
  static void read(Connection connection) throws SQLException {
    try (var query = connection.prepareStatement("SELECT * FROM t WHERE id = ? AND name = ?")) {
      for (long id : new long[] {1, 2, 3, 4, 5, 6, KEY}) {
        query.setLong(1, id);
        query.setString(2, NAME);
        var row = query.executeQuery();
        same(true, row.next());
        same(List.of(id, NAME, PRICE, 0.1, true),
            List.of(row.getObject(1), row.getObject(2), row.getObject(3), row.getObject(4), row.getObject(5)));
        same(List.of(DAY, AT, WALL), List.of(row.getObject("day", LocalDate.class),
            row.getObject("at", OffsetDateTime.class), row.getObject("wall", LocalDateTime.class)));
        same(true, Arrays.equals(BYTES, row.getBytes("bytes")));
        same("[\"a,b\",null] {\"k\":[1]}", row.getString("tags") + " " + row.getString("doc"));
        var columns = row.getMetaData();
        same("numeric 30 2", columns.getColumnTypeName(3) + " " + columns.getPrecision(3) + " " + columns.getScale(3));
        same("jsonb", columns.getColumnTypeName(11));
      }
    }
  }

  static void checkMetadata(Connection connection) throws SQLException {
    var metadata = connection.getMetaData();
    same("java", connection.getSchema());
    same(Connection.TRANSACTION_READ_COMMITTED, connection.getTransactionIsolation());
    same(List.of("java"), texts(metadata.getCatalogs(), "TABLE_CAT"));
    same(true, texts(metadata.getSchemas(), "TABLE_SCHEM").contains("java"));
    same(List.of("java t"), texts(metadata.getTables(null, null, "%", new String[] {"TABLE", "VIEW"}), "TABLE_SCHEM", "TABLE_NAME"));
    var columns = texts(metadata.getColumns(null, "java", "t", "%"), "COLUMN_NAME", "TYPE_NAME", "IS_NULLABLE", "REMARKS");
    same(List.of("id int8 NO the key", "name text YES null", "price numeric YES null"), columns.subList(0, 3));
    same(11, columns.size());
    same(false, metadata.getPrimaryKeys(null, "java", "t").next());
    same(false, metadata.getImportedKeys(null, "java", "t").next());
    same(false, metadata.getIndexInfo(null, "java", "t", false, true).next());
    same(true, texts(metadata.getTypeInfo(), "TYPE_NAME").contains("timestamptz"));
  }

  static void checkCursorAndFailures(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    try (var statement = connection.createStatement()) {
      statement.setFetchSize(10);
      var endless = statement.executeQuery("SELECT id FROM range(1000000000000000)");
      for (long id = 0; id < 25; id++) same(id, endless.next() ? endless.getLong(1) : null);
    }
    connection.commit();
    connection.setAutoCommit(true);
    try (var statement = connection.createStatement()) {
      same("42P01", stateOf(statement, "SELECT * FROM missing"));
      statement.setQueryTimeout(1);
      same("57014", stateOf(statement, "SELECT max(id % 7) FROM range(1000000000000000)"));
    }
  }

  static String stateOf(Statement statement, String text) {
    try {
      statement.execute(text);
      return null;
    } catch (SQLException error) {
      return error.getSQLState();
    }
  }

  static List<String> texts(ResultSet rows, String... columns) throws SQLException {
    var all = new ArrayList<String>();
    while (rows.next()) {
      var cells = new StringJoiner(" ");
      for (var column : columns) cells.add(rows.getString(column));
      all.add(cells.toString());
    }
    return all;
  }

  static void same(Object expected, Object actual) {
    if (!expected.equals(actual)) throw new AssertionError("Expected " + expected + ", but got " + actual);
  }
}
