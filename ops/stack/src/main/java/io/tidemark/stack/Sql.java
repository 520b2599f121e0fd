package io.tidemark.stack;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database, as an application or an operator uses it. */
public record Sql(String url) {

  public Connection begin() throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    connection.setAutoCommit(false);
    return connection;
  }

  /** Returns the first column of its rows, if it has any. */
  public List<String> run(String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<String> column = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          column.add(rows.getString(1));
        }
      }
      return column;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public long count(String table) {
    return Long.parseLong(run("SELECT count(*) FROM " + table).get(0));
  }

  /** The same database, through a proxy. */
  public String through(TcpProxy proxy) {
    return url.replaceFirst("//[^/]+", "//" + proxy.address());
  }
}
