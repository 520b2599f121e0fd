package io.tidemark.spring;

import jakarta.persistence.CacheRetrieveMode;
import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Keeps Hibernate's second-level cache out of our values. No invalidation reaches it, so a loader
 * that read it could copy an old entity to every instance.
 *
 * <p>Sessions bypass it during a load. One that was answered from it earlier still holds that
 * entity, so nothing that is loaded in such a session is cached.
 */
final class SecondLevelCache implements BeanPostProcessor {
  private static final String MODE = "jakarta.persistence.cache.retrieveMode";
  private static final String HITS = "io.tidemark.second-level-hits";

  /** One for each session that has such a cache. */
  private static final class Hits implements SessionEventListener {
    private static final long serialVersionUID = 1;

    private volatile boolean any;

    @Override
    public void cacheGetEnd(boolean hit) {
      any |= hit;
      ActiveLoad load = ActiveLoad.current();
      if (hit && load != null) {
        load.expire(); // A query's own hint has asked for it.
      }
    }
  }

  @Override
  @SuppressWarnings("unchecked")
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof AbstractEntityManagerFactoryBean factory) {
      // It has a setter, and no getter.
      var theirs =
          (Consumer<EntityManager>)
              new DirectFieldAccessor(factory).getPropertyValue("entityManagerInitializer");
      Consumer<EntityManager> ours = SecondLevelCache::watch;
      factory.setEntityManagerInitializer(theirs == null ? ours : theirs.andThen(ours));
    }
    return bean;
  }

  /** Runs a loader with this thread's open sessions bypassing the cache. */
  static <T extends @Nullable Object> T bypassed(Supplier<T> loader) {
    List<Runnable> restore = new ArrayList<>();
    for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
      if (resource instanceof EntityManagerHolder holder
          && hitsOf(holder.getEntityManager()) != null) {
        EntityManager session = holder.getEntityManager();
        Object before = session.getProperties().getOrDefault(MODE, CacheRetrieveMode.USE);
        session.setProperty(MODE, CacheRetrieveMode.BYPASS);
        restore.add(() -> session.setProperty(MODE, before));
      }
    }
    try {
      return loader.get();
    } finally {
      restore.forEach(Runnable::run);
    }
  }

  static boolean hasAnswered(EntityManager session) {
    Hits hits = hitsOf(session);
    return hits != null && hits.any;
  }

  private static @Nullable Hits hitsOf(EntityManager session) {
    return session.isOpen() ? (Hits) session.getProperties().get(HITS) : null;
  }

  private static void watch(EntityManager opened) {
    if (opened.getDelegate() instanceof Session session && hasCache(session)) {
      Hits hits = new Hits();
      session.addEventListeners(hits);
      opened.setProperty(HITS, hits);
      if (ActiveLoad.current() != null) {
        opened.setProperty(MODE, CacheRetrieveMode.BYPASS);
      }
    }
  }

  @SuppressWarnings("deprecation") // Its replacement is not in every version of Hibernate.
  private static boolean hasCache(Session session) {
    var options = session.getSessionFactory().getSessionFactoryOptions();
    return options.isSecondLevelCacheEnabled() || options.isQueryCacheEnabled();
  }
}
