package io.tidemark.differential.values;

import static io.tidemark.differential.values.ValueCase.all;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Run;
import io.tidemark.differential.harness.Source;
import io.tidemark.differential.model.Author;
import io.tidemark.differential.model.Book;
import io.tidemark.differential.model.Books;
import io.tidemark.differential.model.Review;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** What JPA, Spring Data and {@code JdbcTemplate} return. */
class DatabaseValuesIT extends Differential {
  @Test
  void aRowFromQueryForMapIgnoresCase() {
    ValueCase.of(Methods.class, Methods::row)
        .look(row -> all(row.get("name"), row.get("NAME"), row.get("id").getClass(), row))
        .change(row -> row.remove("Name"))
        .isSharedAsOnRedis();
  }

  @Test
  void rowsFromQueryForList() {
    ValueCase.of(Methods.class, Methods::rows)
        .look(
            rows -> all(rows, rows.get(0).containsKey("note"), rows.get(0).get("added").getClass()))
        .change(rows -> rows.get(0).clear())
        .isSharedAsOnRedis();
  }

  @Test
  void rowsAsArrays() {
    ValueCase.of(Methods.class, Methods::arrays)
        .look(rows -> all(rows.toArray(), (Integer) rows.get(0)[0] + (Long) rows.get(0)[1]))
        .change(rows -> rows.get(0)[0] = 0)
        .isSharedAsOnRedis();
  }

  @Test
  void entitiesWithRelationsBothWays() {
    ValueCase.of(Methods.class, Methods::authorWithBooks)
        .look(
            author ->
                all(
                    author.getName(),
                    author.getBooks().size(),
                    author.getBooks().get(0).getAuthor() == author))
        .change(author -> author.getBooks().remove(0))
        .isSharedAsOnRedis();
  }

  @Test
  void aLazyCollectionThatNobodyTouched() {
    ValueCase.of(Methods.class, Methods::author)
        .look(
            author ->
                all(
                    author.getName(),
                    Hibernate.isInitialized(author.getBooks()),
                    Run.outcome(() -> author.getBooks().size())))
        .change(author -> author.setName("changed"))
        .isSharedAsOnRedis();
  }

  @Test
  void aLazyProxyThatNobodyTouched() {
    ValueCase.of(Methods.class, Methods::book)
        .look(
            found ->
                found
                    .map(Book::getAuthor)
                    .map(
                        author ->
                            all(
                                Hibernate.isInitialized(author),
                                author.getId(),
                                Run.outcome(author::getName)))
                    .orElseThrow())
        .change(found -> found.orElseThrow().setAuthor(null))
        .isSharedAsOnRedis();
  }

  @Test
  void aProxyThatHasBeenLoaded() {
    ValueCase.of(Methods.class, Methods::bookWithAuthor)
        .look(book -> all(book.getAuthor().getName(), book.getLabels()))
        .change(book -> book.getAuthor().setName("changed"))
        .isSharedAsOnRedis();
  }

  @Test
  void aProxyAsTheWholeValue() {
    ValueCase.of(Methods.class, Methods::reference)
        .look(Author::getName)
        .change(author -> author.setName("changed"))
        .isSharedAsOnRedis();
  }

  @Test
  void anEntityThatIsNotSerializable() {
    ValueCase.of(Methods.class, Methods::review)
        .look(
            review ->
                all(
                    review.getStars(),
                    Hibernate.isInitialized(review.getBook()),
                    review.getBook().getId()))
        .change(review -> review.setStars(1))
        .isFaithfulOrUncached();
  }

  @Test
  void aPageOfEntities() {
    ValueCase.of(Methods.class, Methods::page)
        .look(page -> all(titles(page), page.getTotalElements(), page.nextPageable()))
        .change(page -> page.getContent().get(0).setTitle("changed"))
        .isSharedAsOnRedis();
  }

  @Test
  void aSliceOfEntities() {
    ValueCase.of(Methods.class, Methods::slice)
        .look(slice -> all(titles(slice), slice.hasNext(), slice.previousPageable()))
        .change(slice -> slice.getContent().get(0).setTitle("changed"))
        .isSharedAsOnRedis();
  }

  @Test
  void anUnpagedPage() {
    ValueCase.of(Methods.class, Methods::unpaged)
        .look(page -> all(page.getContent(), page.getPageable().isPaged(), page.getSort()))
        .isShared();
  }

  @Test
  void anInterfaceProjection() {
    ValueCase.of(Methods.class, Methods::projections)
        .look(list -> list.stream().map(book -> book.getId() + " " + book.getTitle()).toList())
        .change(List::clear)
        .isCached();
  }

  @Test
  void aRecordProjection() {
    ValueCase.of(Methods.class, Methods::summaries).change(List::clear).isShared();
  }

  @Test
  void inATransactionTheCallerWhoLoadedFollowsLazyRelations() {
    SHARED.compareWithRedis(
        run ->
            run.a(TransactionTemplate.class)
                .executeWithoutResult(
                    transaction -> {
                      long before = run.queriesOfA();
                      Book book = run.a(Methods.class).book(7).orElseThrow();
                      assertThat(run.queriesOfA() - before).as("queries").isEqualTo(1);
                      assertThat(run.a(EntityManager.class).contains(book)).as("managed").isTrue();
                      assertThat(book.getAuthor().getName()).isEqualTo("Author 7");
                      assertThat(book.getLabels()).containsExactly("new");
                    }));
  }

  @Test
  void inATransactionCachingTouchesNoLazyCollection() {
    SHARED.compareWithRedis(
        run -> {
          Methods methods = run.a(Methods.class);
          long before = run.queriesOfA();
          run.a(TransactionTemplate.class)
              .executeWithoutResult(
                  transaction ->
                      assertThat(Hibernate.isInitialized(methods.author(7).getBooks())).isFalse());
          assertThat(methods.author(7).getName()).isEqualTo("Author 7");
          assertThat(run.queriesOfA() - before).as("queries").isEqualTo(1);
        });
  }

  @Test
  void aChangeToTheLoadedEntityThatIsRolledBackReachesNobody() {
    SHARED.compareWithRedis(
        run -> {
          run.a(TransactionTemplate.class)
              .executeWithoutResult(
                  transaction -> {
                    run.a(Methods.class).author(8).setName("changed");
                    transaction.setRollbackOnly();
                  });
          run.expectOnBoth(Methods.class, methods -> methods.author(8).getName(), "Author 8");
        });
  }

  @Service
  static class Methods {
    @Autowired private Source source;
    @Autowired private JdbcTemplate jdbc;
    @Autowired private Books books;
    @PersistenceContext private EntityManager entities;

    @Cacheable("row")
    public Map<String, Object> row(int id) {
      return source.loaded(jdbc.queryForMap("select id, name from author where id = ?", id));
    }

    @Cacheable("rows")
    public List<Map<String, Object>> rows(int id) {
      return source.loaded(
          jdbc.queryForList(
              "select title, null as note, date '2026-01-31' as added from book where id = ?", id));
    }

    @Cacheable("arrays")
    public List<Object[]> arrays(int id) {
      return source.loaded(
          entities
              .createQuery(
                  "select author.id, count(*) from Book group by author.id order by 1",
                  Object[].class)
              .getResultList());
    }

    @Cacheable("authorWithBooks")
    @Transactional(readOnly = true)
    public Author authorWithBooks(int id) {
      Author author = entities.find(Author.class, id);
      Hibernate.initialize(author.getBooks());
      return source.loaded(author);
    }

    @Cacheable("author")
    @Transactional(readOnly = true)
    public Author author(int id) {
      return source.loaded(entities.find(Author.class, id));
    }

    @Cacheable("book")
    @Transactional(readOnly = true)
    public Optional<Book> book(int id) {
      return source.loaded(books.findById(id));
    }

    @Cacheable("bookWithAuthor")
    @Transactional(readOnly = true)
    public Book bookWithAuthor(int id) {
      Book book = entities.find(Book.class, id);
      Hibernate.initialize(book.getAuthor());
      Hibernate.initialize(book.getLabels());
      return source.loaded(book);
    }

    @Cacheable("reference")
    @Transactional(readOnly = true)
    public Author reference(int id) {
      Author author = entities.getReference(Author.class, id);
      Hibernate.initialize(author);
      return source.loaded(author);
    }

    @Cacheable("review")
    @Transactional(readOnly = true)
    public Review review(int id) {
      return source.loaded(entities.find(Review.class, id));
    }

    @Cacheable("page")
    public Page<Book> page(int id) {
      return source.loaded(
          books.findPageByAuthorId(id, PageRequest.of(0, 2, Sort.by("title").descending())));
    }

    @Cacheable("slice")
    public Slice<Book> slice(int id) {
      return source.loaded(books.findSliceByAuthorId(id, PageRequest.of(1, 2, Sort.by("id"))));
    }

    @Cacheable("unpaged")
    public Page<String> unpaged(int id) {
      return source.loaded(new PageImpl<>(List.of("tea")));
    }

    @Cacheable("projections")
    public List<Books.Title> projections(int id) {
      return source.loaded(books.findByAuthorIdOrderById(id, Books.Title.class));
    }

    @Cacheable("summaries")
    public List<Books.Summary> summaries(int id) {
      return source.loaded(books.findByAuthorIdOrderById(id, Books.Summary.class));
    }
  }

  private static List<String> titles(Slice<Book> books) {
    return books.map(Book::getTitle).getContent();
  }
}
