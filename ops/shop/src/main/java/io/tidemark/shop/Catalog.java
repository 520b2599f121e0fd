package io.tidemark.shop;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;

/** The shop's database, in plain JDBC. It knows nothing of Tidemark. */
public final class Catalog {
  private final DataSource database;
  private final LongAdder queries = new LongAdder();

  public Catalog(DataSource database) {
    this.database = database;
  }

  public Product product(long id) throws SQLException {
    return query("SELECT * FROM offer WHERE id = ?", id).stream()
        .findFirst()
        .orElseThrow(() -> new NoSuchElementException("no product " + id));
  }

  public Listing listing(long categoryId) throws SQLException {
    String firstThree =
        "SELECT id FROM product WHERE category_id = ? ORDER BY category_id, id LIMIT 3";
    return new Listing(
        query(
            "SELECT * FROM offer JOIN (" + firstThree + ") AS shown USING (id) ORDER BY id",
            categoryId));
  }

  /** How many reads have reached the database. */
  public long queries() {
    return queries.sum();
  }

  /** Work that is committed whole or not at all. */
  interface Transaction<T> {
    T run(Connection connection) throws SQLException;
  }

  <T> T commit(Transaction<T> transaction) throws SQLException {
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      try {
        T result = transaction.run(connection);
        connection.commit();
        return result;
      } catch (SQLException | RuntimeException e) {
        connection.rollback();
        throw e;
      }
    }
  }

  void setListPrice(Connection connection, long productId, BigDecimal price) throws SQLException {
    update(connection, "UPDATE product SET list_price = ? WHERE id = ?", price, productId);
  }

  void setDiscount(Connection connection, long categoryId, int percent) throws SQLException {
    update(
        connection, "UPDATE category SET discount_percent = ? WHERE id = ?", percent, categoryId);
  }

  private List<Product> query(String sql, long id) throws SQLException {
    queries.increment();
    try (Connection connection = database.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setLong(1, id);
      List<Product> products = new ArrayList<>();
      try (ResultSet row = statement.executeQuery()) {
        while (row.next()) {
          products.add(
              new Product(
                  row.getLong("id"),
                  row.getLong("category_id"),
                  row.getString("name"),
                  row.getBigDecimal("price")));
        }
      }
      return products;
    }
  }

  private static void update(Connection connection, String sql, Object value, long id)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setObject(1, value);
      statement.setLong(2, id);
      if (statement.executeUpdate() == 0) {
        throw new NoSuchElementException("no row has the id " + id + ": " + sql);
      }
    }
  }
}
