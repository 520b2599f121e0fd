package io.tidemark.springtest;

import static io.tidemark.springtest.KeyEqualityTest.entry;
import static io.tidemark.springtest.KeyEqualityTest.group;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.spring.key.EntryKey;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Hibernate's entities as keys, in an open session, where touching a relation would load it. */
class EntityKeysTest {
  private static SessionFactory sessions;
  private final Session session = sessions.openSession();

  /** Equal by id. */
  @Entity(name = "KeyShelf")
  static class Shelf {
    @Id Long id;
    String name;

    @OneToMany(mappedBy = "shelf")
    List<Book> books = new ArrayList<>();

    public Long getId() {
      return id;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Shelf that
          && Hibernate.getClass(this) == Hibernate.getClass(that)
          && id != null
          && id.equals(that.getId());
    }

    @Override
    public int hashCode() {
      return getClass().hashCode();
    }
  }

  /** Equal by a natural key, and prints its relations. */
  @Entity(name = "KeyBook")
  static class Book {
    @Id Long id;
    String isbn;

    @ManyToOne(fetch = FetchType.LAZY)
    Shelf shelf;

    @ManyToOne(fetch = FetchType.LAZY)
    Author author;

    @Override
    public boolean equals(Object other) {
      return other instanceof Book that && isbn.equals(that.isbn);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(isbn);
    }

    @Override
    public String toString() {
      return isbn + " on " + (shelf == null ? null : shelf.getId());
    }
  }

  /** Compares its lazy collection. */
  @Entity(name = "KeyAuthor")
  static class Author {
    @Id Long id;

    @OneToMany(mappedBy = "author")
    Set<Book> books = new HashSet<>();

    @Override
    public boolean equals(Object other) {
      return other instanceof Author that && id.equals(that.id) && books.equals(that.books);
    }

    @Override
    public int hashCode() {
      return Objects.hash(id, books);
    }
  }

  static final class Report {
    private final List<Map.Entry<Integer, Shelf>> shelves;

    Report(List<Map.Entry<Integer, Shelf>> shelves) {
      this.shelves = shelves;
    }

    @Override
    public String toString() {
      return shelves.get(0).getValue().books.size() + " books";
    }
  }

  @BeforeAll
  static void start() {
    sessions =
        new Configuration()
            .addAnnotatedClass(Shelf.class)
            .addAnnotatedClass(Book.class)
            .addAnnotatedClass(Author.class)
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:entity-keys")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .setProperty("hibernate.generate_statistics", "true")
            .setProperty("hibernate.session.events.log", "false")
            .buildSessionFactory();
    sessions.inTransaction(
        session -> {
          for (long id = 1; id <= 2; id++) {
            Book book = new Book();
            book.shelf = new Shelf();
            book.author = new Author();
            book.id = book.shelf.id = book.author.id = id;
            book.isbn = book.shelf.name = "n" + id;
            List.of(book.shelf, book.author, book).forEach(session::persist);
          }
        });
  }

  @AfterEach
  void closeSession() {
    session.close();
  }

  @AfterAll
  static void stop() {
    sessions.close();
  }

  @Test
  void loadingARelationDoesNotMoveTheEntry() {
    Shelf shelf = session.find(Shelf.class, 1L);
    List<Object> entry = withoutQueries(() -> entry(shelf));

    Hibernate.initialize(shelf.books);

    assertThat(withoutQueries(() -> entry(shelf)))
        .isEqualTo(entry)
        .contains("json:{\"Shelf\":{\"id\":1,\"name\":\"n1\"}}");
  }

  @Test
  void aProxyEvictsItsEntityAndNoOther() {
    Shelf shelf = session.find(Shelf.class, 1L);
    String group = withoutQueries(() -> group(shelf));
    session.clear();
    Shelf proxy = session.getReference(Shelf.class, 1L);
    Shelf other = session.getReference(Shelf.class, 2L);

    assertThat(withoutQueries(() -> group(proxy))).isEqualTo(group).isNotEqualTo(group(other));
    assertThat(withoutQueries(() -> entry(proxy))).isNotEqualTo(entry(other));

    Hibernate.initialize(proxy);
    assertThat(group(proxy)).isEqualTo(group);
    assertThat(entry(proxy)).isEqualTo(entry(shelf));
  }

  @Test
  void aRelationThatToStringUsesIsNamedByItsId() {
    Book book = session.find(Book.class, 1L);

    assertThat(withoutQueries(() -> entry(book)))
        .contains("json:{\"Book\":{\"id\":1,\"isbn\":\"n1\",\"shelf\":{\"Shelf\":{\"id\":1}}}}");
    String group = withoutQueries(() -> group(book));

    Hibernate.initialize(((Shelf) Hibernate.unproxy(book.shelf)).books);
    assertThat(withoutQueries(() -> group(book))).isEqualTo(group);
    assertThat(withoutQueries(() -> EntryKey.of(book).text())).isNotNull();
  }

  @Test
  void aKeyThatNeedsWhatIsNotLoadedIsNotCachedAndEvictsTheWholeCache() {
    for (Object key :
        List.of(session.find(Author.class, 1L), session.getReference(Book.class, 1L))) {
      EntryKey named = withoutQueries(() -> EntryKey.of(key));

      assertThat(named.text()).isNull();
      assertThat(withoutQueries(named::group)).isNull();
      assertThat(withoutQueries(named::advice)).contains("is not loaded", "the whole cache");
    }
  }

  @Test
  void aToStringThatWouldLoadARelationRunsNoQuery() {
    Map.Entry<Integer, Shelf> held = Map.entry(1, session.find(Shelf.class, 1L));
    Object key = new Report(List.of(held));

    assertThat(withoutQueries(() -> EntryKey.of(key).text())).isNull();
    assertThat(withoutQueries(() -> EntryKey.of(key).group())).isNull();
  }

  private static <T> T withoutQueries(Supplier<T> work) {
    long before = sessions.getStatistics().getPrepareStatementCount();
    T result = work.get();
    assertThat(sessions.getStatistics().getPrepareStatementCount()).isEqualTo(before);
    return result;
  }
}
