package io.tidemark.differential.keys;

import static io.tidemark.differential.keys.KeyCase.identity;

import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.Multimap;
import com.google.protobuf.StringValue;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Source;
import io.tidemark.differential.model.Author;
import io.tidemark.differential.model.Book;
import io.tidemark.differential.model.Filter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import lombok.AllArgsConstructor;
import lombok.Data;
import lombok.EqualsAndHashCode;
import lombok.RequiredArgsConstructor;
import lombok.ToString;
import lombok.Value;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.stereotype.Service;

/** An application's classes and those of libraries as keys. */
class ClassKeysIT extends Differential {
  @Test
  void records() {
    KeyCase.of(Methods.class, Methods::byRecord, Methods::evictRecord)
        .keys(() -> new Query("tea", 1), () -> new Query("tea", 2))
        .worksAsOnRedis();
  }

  @Test
  void recordsWhoseTextHidesTheirState() {
    KeyCase.of(Methods.class, Methods::byToken, Methods::evictToken)
        .keys(() -> new Token("ann"), () -> new Token("bob"))
        .worksAsUncached();
  }

  @Test
  void recordsOfTheSameSimpleName() {
    KeyCase.of(Methods.class, Methods::byId, Methods::evictId)
        .keys(() -> new Retail.Id(1), () -> new Wholesale.Id(1))
        .withoutCommonText() // They have one text, so each replaces the other.
        .worksAsUncached();
  }

  @Test
  void recordsThatIgnoreCase() {
    KeyCase.of(Methods.class, Methods::byEmail, Methods::evictEmail)
        .keys(() -> new Email("ann@shop"), () -> new Email("bob@shop"))
        .evictWith(() -> new Email("ANN@shop"))
        .withoutCommonText()
        .worksAsUncached();
  }

  @Test
  void lombokValues() {
    KeyCase.of(Methods.class, Methods::bySku, Methods::evictSku)
        .keys(() -> new Sku("tea", 1), () -> new Sku("tea", 2))
        .worksAsOnRedis();
  }

  @Test
  void aClassWithoutToString() {
    KeyCase.of(Methods.class, Methods::byUntitled, Methods::evictUntitled)
        .keys(() -> new Untitled(1), () -> new Untitled(2))
        .withoutCommonText()
        .worksAsUncached();
  }

  @Test
  void aClassThatRemembersItsHash() {
    KeyCase.of(Methods.class, Methods::byMemoised, Methods::evictMemoised)
        .keys(() -> new Memoised(1), () -> new Memoised(2))
        .evictWith(() -> hashed(new Memoised(1)))
        .worksAsOnRedis();
  }

  @Test
  void aClassWhoseStateIsTransient() {
    KeyCase.of(Methods.class, Methods::byTenant, Methods::evictTenant)
        .keys(() -> new Tenant("ann"), () -> new Tenant("bob"))
        .worksAsOnRedis();
  }

  @Test
  void anEntityThatIsRenamedBeforeTheEviction() {
    KeyCase.of(Methods.class, Methods::byEntity, Methods::evictEntity)
        .keys(() -> author(1, "Ann"), () -> author(2, "Ann"))
        .evictWith(() -> author(1, "Anne"))
        .worksAsOnRedis();
  }

  @Test
  void anEntityWithRelationsBothWays() {
    KeyCase.of(Methods.class, Methods::byRelatedEntity, Methods::evictRelatedEntity)
        .keys(() -> withBook(author(1, "Ann")), () -> withBook(author(2, "Ann")))
        .worksAsOnRedis();
  }

  @Test
  void aRenamedEntityInsideARecord() {
    KeyCase.of(Methods.class, Methods::bySearch, Methods::evictSearch)
        .keys(() -> new Search(author(1, "Ann"), 1), () -> new Search(author(2, "Ann"), 1))
        .evictWith(() -> new Search(author(1, "Anne"), 1))
        .worksAsOnRedis();
  }

  @Test
  void aRenamedObjectWhoseTextShowsItsName() {
    KeyCase.of(Methods.class, Methods::byCustomer, Methods::evictCustomer)
        .keys(() -> new Customer(1, "Ann"), () -> new Customer(2, "Ann"))
        .evictWith(() -> new Customer(1, "Anne"))
        .withoutCommonText()
        .worksAsUncached();
  }

  @Test
  void kotlinDataClasses() {
    KeyCase.of(Methods.class, Methods::byFilter, Methods::evictFilter)
        .keys(() -> new Filter("tea", List.of("a")), () -> new Filter("tea", List.of("b")))
        .evictWith(() -> new Filter("tea", new ArrayList<>(List.of("a"))))
        .worksAsOnRedis();
  }

  @Test
  void pageRequests() {
    KeyCase.of(Methods.class, Methods::byPage, Methods::evictPage)
        .keys(
            () -> PageRequest.of(0, 10, Sort.by("name")),
            () -> PageRequest.of(0, 10, Sort.by("name").descending()))
        .worksAsOnRedis();
  }

  @Test
  void guavaMultimaps() {
    KeyCase.of(Methods.class, Methods::byMultimap, Methods::evictMultimap)
        .keys(() -> ImmutableMultimap.of("user", "ann"), () -> ImmutableMultimap.of("user", "bob"))
        .worksAsOnRedis();
  }

  @Test
  void protobufMessages() {
    KeyCase.of(Methods.class, Methods::byMessage, Methods::evictMessage)
        .keys(() -> StringValue.of("ann"), () -> StringValue.of("bob"))
        .evictWith(() -> hashed(StringValue.of("ann")))
        .worksAsOnRedis();
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("byRecord")
    public String byRecord(Query key) {
      return source.read(identity(key));
    }

    @CacheEvict("byRecord")
    public void evictRecord(Query key) {}

    @Cacheable("byToken")
    public String byToken(Token key) {
      return source.read(identity(key));
    }

    @CacheEvict("byToken")
    public void evictToken(Token key) {}

    @Cacheable("byId")
    public String byId(Record key) {
      return source.read(identity(key));
    }

    @CacheEvict("byId")
    public void evictId(Record key) {}

    @Cacheable("byEmail")
    public String byEmail(Email key) {
      return source.read(identity(key));
    }

    @CacheEvict("byEmail")
    public void evictEmail(Email key) {}

    @Cacheable("bySku")
    public String bySku(Sku key) {
      return source.read(identity(key));
    }

    @CacheEvict("bySku")
    public void evictSku(Sku key) {}

    @Cacheable("byUntitled")
    public String byUntitled(Untitled key) {
      return source.read(identity(key));
    }

    @CacheEvict("byUntitled")
    public void evictUntitled(Untitled key) {}

    @Cacheable("byMemoised")
    public String byMemoised(Memoised key) {
      return source.read(identity(key));
    }

    @CacheEvict("byMemoised")
    public void evictMemoised(Memoised key) {}

    @Cacheable("byTenant")
    public String byTenant(Tenant key) {
      return source.read(identity(key));
    }

    @CacheEvict("byTenant")
    public void evictTenant(Tenant key) {}

    @Cacheable("byEntity")
    public String byEntity(Author key) {
      return source.read(identity(key));
    }

    @CacheEvict("byEntity")
    public void evictEntity(Author key) {}

    @Cacheable("byRelatedEntity")
    public String byRelatedEntity(Author key) {
      return source.read(identity(key));
    }

    @CacheEvict("byRelatedEntity")
    public void evictRelatedEntity(Author key) {}

    @Cacheable("bySearch")
    public String bySearch(Search key) {
      return source.read(identity(key));
    }

    @CacheEvict("bySearch")
    public void evictSearch(Search key) {}

    @Cacheable("byCustomer")
    public String byCustomer(Customer key) {
      return source.read(identity(key));
    }

    @CacheEvict("byCustomer")
    public void evictCustomer(Customer key) {}

    @Cacheable("byFilter")
    public String byFilter(Filter key) {
      return source.read(identity(key));
    }

    @CacheEvict("byFilter")
    public void evictFilter(Filter key) {}

    @Cacheable("byPage")
    public String byPage(Pageable key) {
      return source.read(identity(key));
    }

    @CacheEvict("byPage")
    public void evictPage(Pageable key) {}

    @Cacheable("byMultimap")
    public String byMultimap(Multimap<String, String> key) {
      return source.read(identity(key));
    }

    @CacheEvict("byMultimap")
    public void evictMultimap(Multimap<String, String> key) {}

    @Cacheable("byMessage")
    public String byMessage(StringValue key) {
      return source.read(identity(key));
    }

    @CacheEvict("byMessage")
    public void evictMessage(StringValue key) {}
  }

  record Query(String text, int page) {}

  record Token(String secret) {
    @Override
    public String toString() {
      return "Token[hidden]";
    }
  }

  record Search(Author author, int page) {}

  @Value
  static class Sku {
    String brand;
    int number;
  }

  @EqualsAndHashCode
  @AllArgsConstructor
  static class Untitled {
    private final int number;
  }

  /** Its text shows more than its equality uses. */
  @Data
  @AllArgsConstructor
  static class Customer {
    private int id;
    @EqualsAndHashCode.Exclude private String name;
  }

  @ToString
  @EqualsAndHashCode(cacheStrategy = EqualsAndHashCode.CacheStrategy.LAZY)
  @RequiredArgsConstructor
  static class Memoised {
    private final int number;
  }

  /** Keeps its state where a look at its fields would leave it out. */
  static final class Tenant {
    private final transient String name;

    Tenant(String name) {
      this.name = name;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Tenant tenant && name.equals(tenant.name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }

    @Override
    public String toString() {
      return name;
    }
  }

  record Email(String address) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Email email && address.equalsIgnoreCase(email.address);
    }

    @Override
    public int hashCode() {
      return address.toLowerCase(Locale.ROOT).hashCode();
    }
  }

  static class Retail {
    record Id(int number) {}
  }

  static class Wholesale {
    record Id(int number) {}
  }

  private static Author author(int id, String name) {
    Author author = new Author();
    author.setId(id);
    author.setName(name);
    return author;
  }

  private static Author withBook(Author author) {
    Book book = new Book();
    book.setAuthor(author);
    author.getBooks().add(book);
    return author;
  }

  /** The key after it has been in a hash table, which may have made it remember its hash. */
  private static <K> K hashed(K key) {
    return new HashSet<>(List.of(key)).iterator().next();
  }
}
