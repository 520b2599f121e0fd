package io.tidemark.differential.values;

import static io.tidemark.differential.values.ValueCase.all;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidemark.differential.harness.Differential;
import io.tidemark.differential.harness.Source;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Classes that an application declares. */
class OwnClassValuesIT extends Differential {
  @Test
  void aRecord() {
    ValueCase.of(Methods.class, Methods::product).isSharedAsOnRedis();
  }

  @Test
  void aRecordThatIsNotSerializable() {
    ValueCase.of(Methods.class, Methods::order).change(order -> order.lines().clear()).isShared();
  }

  @Test
  void aGenericRecord() {
    ValueCase.of(Methods.class, Methods::envelope)
        .look(envelope -> envelope.payload().get(0).price())
        .isSharedAsOnRedis();
  }

  @Test
  void aRecordDeclaredAsObject() {
    ValueCase.of(Methods.class, Methods::anything).isSharedAsOnRedis();
  }

  @Test
  void aSealedInterface() {
    ValueCase.of(Methods.class, Methods::payment).isSharedAsOnRedis();
  }

  @Test
  void aListOfASealedInterface() {
    ValueCase.of(Methods.class, Methods::payments).isSharedAsOnRedis();
  }

  @Test
  void fieldsThatJsonIgnores() {
    ValueCase.of(Methods.class, Methods::account)
        .look(account -> all(account.name, account.passwordHash, account.pin))
        .change(account -> account.name = "bob")
        .isSharedAsOnRedis();
  }

  @Test
  void aSubclassWithANullWhereItsInitialiserHasAValue() {
    ValueCase.of(Methods.class, Methods::admin)
        .look(account -> all(account.name, ((Admin) account).level))
        .change(account -> ((Admin) account).level++)
        .isSharedAsOnRedis();
  }

  @Test
  void aPlainClassWithoutADefaultConstructor() {
    ValueCase.of(Methods.class, Methods::money)
        .look(money -> money.cents)
        .change(money -> money.cents[0]++)
        .isShared();
  }

  @Test
  void aTransientIndexThatReadResolveRebuilds() {
    ValueCase.of(Methods.class, Methods::glossary)
        .look(glossary -> glossary.index.contains("tea"))
        .change(glossary -> glossary.index.clear())
        .isSharedAsOnRedis();
  }

  @Test
  void aClassThatWritesItself() {
    ValueCase.of(Methods.class, Methods::point)
        .look(point -> point.x)
        .change(point -> point.x++)
        .isSharedAsOnRedis();
  }

  @Test
  void stateInASuperclassThatIsNotSerializable() {
    ValueCase.of(Methods.class, Methods::invoice)
        .look(invoice -> invoice.createdBy)
        .change(invoice -> invoice.createdBy = "bob")
        .isFaithfulOrUncached();
  }

  @Test
  void hashSetsInsideACycle() {
    ValueCase.of(Methods.class, Methods::category)
        .look(tea -> tea.neighbours.iterator().next().neighbours.contains(tea))
        .change(tea -> tea.neighbours.clear())
        .isFaithfulOrUncached();
  }

  @Test
  void aChainOfAHundredObjects() {
    ValueCase.of(Methods.class, Methods::chain)
        .look(first -> Stream.iterate(first, Objects::nonNull, Link::next).count())
        .isSharedAsOnRedis();
  }

  @Test
  void aLambda() {
    ValueCase.of(Methods.class, Methods::lambda).look(Supplier::get).isFaithfulOrUncached();
  }

  @Service
  static class Methods {
    @Autowired private Source source;

    @Cacheable("product")
    public Product product(int id) {
      return source.loaded(tea(id));
    }

    @Cacheable("order")
    public Order order(int id) {
      return source.loaded(new Order(id, new ArrayList<>(List.of(tea(id))), Optional.of("gift")));
    }

    @Cacheable("envelope")
    public Envelope<List<Product>> envelope(int id) {
      return source.loaded(new Envelope<>(List.of(tea(id))));
    }

    @Cacheable("anything")
    public Object anything(int id) {
      return source.loaded(tea(id));
    }

    @Cacheable("payment")
    public Payment payment(int id) {
      return source.loaded(new Transfer("123"));
    }

    @Cacheable("payments")
    public List<Payment> payments(int id) {
      return source.loaded(List.<Payment>of(new Card("123"), new Transfer("123")));
    }

    @Cacheable("account")
    public Account account(int id) {
      Account account = new Account();
      account.passwordHash = "hash";
      account.pin = "1234";
      return source.loaded(account);
    }

    @Cacheable("admin")
    public Account admin(int id) {
      Admin admin = new Admin();
      admin.name = null;
      admin.level = 9;
      return source.loaded(admin);
    }

    @Cacheable("money")
    public Money money(int id) {
      return source.loaded(new Money(id, 50));
    }

    @Cacheable("glossary")
    public Glossary glossary(int id) {
      return source.loaded(new Glossary(List.of("tea")));
    }

    @Cacheable("point")
    public Point point(int id) {
      Point point = new Point();
      point.x = id;
      return source.loaded(point);
    }

    @Cacheable("invoice")
    public Invoice invoice(int id) {
      Invoice invoice = new Invoice();
      invoice.createdBy = "ann";
      return source.loaded(invoice);
    }

    @Cacheable("category")
    public Category category(int id) {
      Category tea = new Category("tea");
      Category cake = new Category("cake");
      tea.neighbours.add(cake);
      cake.neighbours.add(tea);
      return source.loaded(tea);
    }

    @Cacheable("chain")
    public Link chain(int id) {
      Link link = null;
      for (int depth = 0; depth < 100; depth++) {
        link = new Link(depth, link);
      }
      return source.loaded(link);
    }

    @Cacheable("lambda")
    public Supplier<Integer> lambda(int id) {
      return source.<Supplier<Integer>>loaded(() -> id);
    }
  }

  record Product(int id, String name, BigDecimal price) implements Serializable {}

  record Order(int id, List<Product> lines, Optional<String> note) {}

  record Envelope<T>(T payload) implements Serializable {}

  sealed interface Payment extends Serializable {}

  record Card(String digits) implements Payment {}

  record Transfer(String digits) implements Payment {}

  static class Account implements Serializable {
    public String name = "ann";
    @JsonIgnore public String passwordHash;

    @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
    public String pin;
  }

  static class Admin extends Account {
    int level;
  }

  /** Has no constructor that a decoder could call, and no accessors. */
  static class Money {
    private final long[] cents;

    Money(long units, long fraction) {
      cents = new long[] {units * 100 + fraction};
    }
  }

  static class Glossary implements Serializable {
    private final List<String> words;
    private final transient Set<String> index;

    Glossary(List<String> words) {
      this.words = words;
      index = new HashSet<>(words);
    }

    private Object readResolve() {
      return new Glossary(words);
    }
  }

  static class Point implements Serializable {
    private transient int x;

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeInt(x);
    }

    private void readObject(ObjectInputStream in) throws IOException {
      x = in.readInt();
    }
  }

  static class Audited {
    String createdBy;
  }

  static class Invoice extends Audited implements Serializable {}

  static class Category implements Serializable {
    final String name;
    final Set<Category> neighbours = new HashSet<>();

    Category(String name) {
      this.name = name;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Category category && Objects.equals(name, category.name);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(name);
    }
  }

  record Link(int depth, Link next) implements Serializable {}

  private static Product tea(int id) {
    return new Product(id, "tea", new BigDecimal("2.50"));
  }
}
