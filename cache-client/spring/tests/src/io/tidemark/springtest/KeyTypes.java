package io.tidemark.springtest;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Key classes with the kinds of equality that applications write. */
final class KeyTypes {
  private KeyTypes() {}

  record Box(Object content) {}

  /** Has the simple name of {@link Box}. */
  static final class Other {
    record Box(Object content) {}
  }

  /** Compares all of its fields through getters, as generated code does. */
  static class Bean {
    private final Object filter;
    private final int page;
    private final String text;

    Bean(Object filter, int page, String text) {
      this.filter = filter;
      this.page = page;
      this.text = text;
    }

    Object getFilter() {
      return filter;
    }

    boolean canEqual(Object other) {
      return other instanceof Bean;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Bean that
          && that.canEqual(this)
          && page == that.page
          && (getFilter() == null ? that.getFilter() == null : getFilter().equals(that.getFilter()))
          && Objects.equals(text, that.text);
    }

    @Override
    public int hashCode() {
      return Objects.hash(filter, page, text);
    }
  }

  /** Equal by id. */
  static class User {
    final long id;
    String name;
    Object extra;

    User(long id, String name, Object extra) {
      this.id = id;
      this.name = name;
      this.extra = extra;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof User that && id == that.id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  static final class Admin extends User {
    final int level;

    Admin(long id, int level) {
      super(id, "root", null);
      this.level = level;
    }
  }

  /** Compares its own field only with its own kind. */
  static final class Guest extends User {
    final int visit;

    Guest(long id, int visit) {
      super(id, "guest", null);
      this.visit = visit;
    }

    @Override
    public boolean equals(Object other) {
      return super.equals(other) && (!(other instanceof Guest that) || visit == that.visit);
    }

    @Override
    public int hashCode() {
      return super.hashCode();
    }
  }

  /** A size over the limit means the default. */
  record Size(int asked) {
    int granted() {
      return asked > 100 ? 20 : asked;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Size that && granted() == that.granted();
    }

    @Override
    public int hashCode() {
      return granted();
    }
  }

  /** Compares one field of the object that it holds, and not that object's equality. */
  record ByPage(Bean bean) {
    @Override
    public boolean equals(Object other) {
      return other instanceof ByPage that && bean.page == that.bean.page;
    }

    @Override
    public int hashCode() {
      return bean.page;
    }
  }

  record Email(int tenant, String address) {
    @Override
    public final boolean equals(Object other) {
      return other instanceof Email that
          && tenant == that.tenant
          && address.trim().equalsIgnoreCase(that.address.trim());
    }

    @Override
    public int hashCode() {
      return Objects.hash(tenant, address.trim().toLowerCase(Locale.ROOT));
    }
  }

  record Price(BigDecimal amount, String currency) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Price that
          && amount.compareTo(that.amount) == 0
          && currency.equals(that.currency);
    }

    @Override
    public int hashCode() {
      return currency.hashCode();
    }
  }

  /** One minute equals 60 seconds. */
  record Span(long amount, TimeUnit unit) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Span that
          && unit.toSeconds(amount) == that.unit.toSeconds(that.amount);
    }

    @Override
    public int hashCode() {
      return Long.hashCode(unit.toSeconds(amount));
    }
  }

  /** The same in either direction. */
  record Route(int from, int to) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Route that
          && ((from == that.from && to == that.to) || (from == that.to && to == that.from));
    }

    @Override
    public int hashCode() {
      return from + to;
    }
  }

  record Labels(List<String> names) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Labels that && new HashSet<>(names).equals(new HashSet<>(that.names));
    }

    @Override
    public int hashCode() {
      return new HashSet<>(names).hashCode();
    }
  }

  /** No language means English. */
  record Language(String code) {
    String orDefault() {
      return code == null ? "en" : code;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Language that && orDefault().equals(that.orDefault());
    }

    @Override
    public int hashCode() {
      return orDefault().hashCode();
    }
  }

  /** All of its state is transient. */
  static final class Hidden {
    private final transient Object state;

    Hidden(Object state) {
      this.state = state;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Hidden that && Objects.equals(state, that.state);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(state);
    }
  }

  static final class Memo {
    private final String name;
    private int h;
    private transient String printed;

    Memo(String name) {
      this.name = name;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Memo that && hashCode() == that.hashCode() && name.equals(that.name);
    }

    @Override
    public int hashCode() {
      if (h == 0) {
        h = name.hashCode();
      }
      return h;
    }

    @Override
    public String toString() {
      if (printed == null) {
        printed = "Memo " + name;
      }
      return printed;
    }
  }

  /** Its hash is given, to play that of an enum, which is different in each JVM. */
  static final class Prehashed {
    private final String name;
    private final int hash;

    Prehashed(String name, int hash) {
      this.name = name;
      this.hash = hash;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Prehashed that && hash == that.hash && name.equals(that.name);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** Its implementations equal each other. */
  interface Sku {
    String code();
  }

  record PlainSku(String code) implements Sku {
    @Override
    public boolean equals(Object other) {
      return other instanceof Sku that && code.equals(that.code());
    }

    @Override
    public int hashCode() {
      return code.hashCode();
    }
  }

  record NumberedSku(int number) implements Sku {
    @Override
    public String code() {
      return String.valueOf(number);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Sku that && code().equals(that.code());
    }

    @Override
    public int hashCode() {
      return code().hashCode();
    }
  }

  /** Has a toString and no equals. */
  static final class Printed {
    final int id;
    Object note;

    Printed(int id, Object note) {
      this.id = id;
      this.note = note;
    }

    @Override
    public String toString() {
      return "Printed " + id;
    }
  }

  record Broken(Supplier<String> secret) {
    @Override
    public boolean equals(Object other) {
      throw new IllegalStateException(secret.get());
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  static final class TenantList extends ArrayList<Object> {
    private static final long serialVersionUID = 1;
    private final int tenant;

    TenantList(int tenant, List<?> elements) {
      super(elements);
      this.tenant = tenant;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof TenantList that && tenant == that.tenant && super.equals(other);
    }

    @Override
    public int hashCode() {
      return super.hashCode();
    }
  }
}
