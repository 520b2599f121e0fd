package io.tidemark.spring;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.ResourceHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Finds out whether this thread can read uncommitted changes. Spring does not know, so it asks the
 * database and Hibernate. Where it cannot ask, only {@code readOnly} counts as a no.
 */
final class Resources {
  private static final Logger LOG = LoggerFactory.getLogger(Resources.class);
  private static final boolean JDBC =
      isPresent("org.springframework.jdbc.datasource.ConnectionHolder");
  private static final boolean JPA =
      isPresent("org.springframework.orm.jpa.EntityManagerHolder")
          && isPresent("jakarta.persistence.EntityManager");

  private static final boolean HIBERNATE = JPA && isPresent("org.hibernate.Session");

  /** These databases number a transaction when it first writes. */
  private static final Map<String, String> HAS_WRITTEN =
      Map.of(
          "PostgreSQL", "SELECT txid_current_if_assigned() IS NOT NULL",
          "H2", "SELECT TRANSACTION_ID() IS NOT NULL");

  /** It writes through the transaction's connection, and flushes before it reads. */
  private static final String MYBATIS = "org.mybatis.spring.SqlSessionHolder";

  private enum Answer {
    CLEAN,
    WRITTEN,
    UNKNOWN
  }

  private Resources() {}

  static boolean hasPersistenceContext() {
    if (JPA) {
      for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
        if (resource instanceof EntityManagerHolder) {
          return true;
        }
      }
    }
    return false;
  }

  /** Runs a loader so that it reads the database, and no cache of the persistence provider's. */
  static <T extends @Nullable Object> T pastOtherCaches(Supplier<T> loader) {
    return HIBERNATE ? SecondLevelCache.bypassed(loader) : loader.get();
  }

  static boolean mayHoldWrites(boolean inTransaction) {
    Set<Answer> answers = EnumSet.noneOf(Answer.class);
    boolean askedDatabase = false;
    try {
      for (Object resource :
          List.copyOf(TransactionSynchronizationManager.getResourceMap().values())) {
        if (JDBC && resource instanceof ConnectionHolder holder) {
          if (inTransaction) {
            answers.add(ask(holder.getConnection()));
            askedDatabase = true;
          }
        } else if (JPA && resource instanceof EntityManagerHolder holder) {
          // An entity from the second-level cache is no more what the database holds.
          boolean cached = HIBERNATE && SecondLevelCache.hasAnswered(holder.getEntityManager());
          answers.add(
              cached ? Answer.WRITTEN : askHibernate(holder.getEntityManager().getDelegate()));
        } else if (resource instanceof ResourceHolder
            && !resource.getClass().getName().equals(MYBATIS)) {
          answers.add(Answer.UNKNOWN);
        }
      }
    } catch (SQLException | RuntimeException e) {
      LOG.debug("Cannot tell whether the transaction has written", e);
      return true;
    }
    boolean unknown = answers.contains(Answer.UNKNOWN) || !askedDatabase;
    return answers.contains(Answer.WRITTEN)
        || Objects.equals(
            TransactionSynchronizationManager.getCurrentTransactionIsolationLevel(),
            Connection.TRANSACTION_READ_UNCOMMITTED)
        || (inTransaction
            && unknown
            && !TransactionSynchronizationManager.isCurrentTransactionReadOnly());
  }

  private static Answer ask(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    String query = HAS_WRITTEN.get(product);
    // PostgreSQL enforces it, which saves the round trip.
    if (query == null || (product.equals("PostgreSQL") && connection.isReadOnly())) {
      return Answer.UNKNOWN;
    }
    try (Statement statement = connection.createStatement();
        ResultSet written = statement.executeQuery(query)) {
      return written.next() && !written.getBoolean(1) ? Answer.CLEAN : Answer.WRITTEN;
    }
  }

  /** Changed entities that have not been flushed are writes too. */
  private static Answer askHibernate(Object session) {
    Method isDirty = ReflectionUtils.findMethod(session.getClass(), "isDirty");
    if (isDirty == null) {
      return Answer.UNKNOWN;
    }
    return Objects.equals(ReflectionUtils.invokeMethod(isDirty, session), false)
        ? Answer.CLEAN
        : Answer.WRITTEN;
  }

  private static boolean isPresent(String name) {
    return ClassUtils.isPresent(name, Resources.class.getClassLoader());
  }
}
