package io.tidemark.springtest;

import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** Cached methods over a real database. */
class Notes {
  private final JdbcTemplate database;
  private final Source source;

  Notes(DataSource dataSource, Source source) {
    this.database = new JdbcTemplate(dataSource);
    this.source = source;
  }

  @Cacheable("notes")
  public String find(long id) {
    source.reads.incrementAndGet();
    return findUncached(id);
  }

  @Cacheable(cacheNames = "entities", key = "#id")
  public List<Note> findEntities(long id, Supplier<Note> finder) {
    source.reads.incrementAndGet();
    return List.of(finder.get());
  }

  public String findUncached(long id) {
    return database.queryForObject("SELECT text FROM note WHERE id = ?", String.class, id);
  }

  public void write(long id, String text) {
    database.update("UPDATE note SET text = ? WHERE id = ?", text, id);
  }

  @Transactional
  @CacheEvict(cacheNames = "notes", key = "#id")
  public void update(long id, String text) {
    write(id, text);
  }

  @Transactional
  @CachePut(cacheNames = "notes", key = "#id")
  public String save(long id, String text) {
    write(id, text);
    return text;
  }

  public void insert(long id) {
    database.update("INSERT INTO note (id, text) VALUES (?, 'v1')", id);
  }
}
