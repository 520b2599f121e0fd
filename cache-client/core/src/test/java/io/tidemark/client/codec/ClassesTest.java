package io.tidemark.client.codec;

import static io.tidemark.client.codec.RoundTrip.assertRefused;
import static io.tidemark.client.codec.RoundTrip.codec;
import static io.tidemark.client.codec.RoundTrip.copy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** An application's own classes, with and without serialisation hooks. */
@SuppressWarnings("serial")
class ClassesTest {
  static class Base {
    long id;
  }

  static final class Derived extends Base implements Serializable {
    transient String label;
  }

  static final class Hooked extends Base implements Serializable {
    String name;
    transient int length;
    transient String forgotten;
    transient Thread worker = Thread.currentThread();

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      length = name.length();
      worker = Thread.currentThread();
    }
  }

  static final class Page extends ArrayList<Object> {
    long total;
    transient String cursor;
  }

  static final class Indexed implements Serializable {
    final List<String> words = new ArrayList<>();
    transient Map<String, Integer> index;

    Object readResolve() {
      index = new HashMap<>();
      words.forEach(word -> index.put(word, words.indexOf(word)));
      return this;
    }
  }

  public static final class External implements Externalizable {
    Object content;

    public External() {}

    @Override
    public void writeExternal(ObjectOutput out) throws IOException {
      out.writeObject(content);
    }

    @Override
    public void readExternal(ObjectInput in) throws IOException, ClassNotFoundException {
      content = in.readObject();
    }
  }

  static final class Status {
    static final Status OPEN = new Status("open");
    static final Object NONE = new Object();

    final String name;
    final Object lock = new Object();
    Object detail = NONE;

    Status(String name) {
      this.name = name;
    }
  }

  static final class Settings {
    static final Settings CURRENT = new Settings();
    int limit;
  }

  static final class Memo {
    final DayOfWeek day = DayOfWeek.MONDAY;
    transient int hash;

    @Override
    public int hashCode() {
      if (hash == 0) {
        hash = day.hashCode();
      }
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Memo;
    }
  }

  record Box(Object content) {}

  record Greeting(String text) {
    Greeting {
      text = "Dear " + text;
    }
  }

  record Defensive(List<String> names) {
    Defensive {
      names = new ArrayList<>(names);
    }
  }

  record Picky(int value) implements Serializable {
    Object readResolve() {
      if (value > 0) {
        throw new IllegalStateException("secret " + value);
      }
      return this;
    }
  }

  record Handler(String answer) implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      return answer;
    }
  }

  static Hooked hooked() {
    Hooked hooked = new Hooked();
    hooked.id = 7;
    hooked.name = "tea";
    hooked.length = 3;
    hooked.forgotten = "kept";
    return hooked;
  }

  @Test
  void stateThatSerialisationWouldDropIsCarried() throws Exception {
    Derived derived = new Derived();
    derived.id = 5;
    derived.label = "five";

    assertThat(copy(derived)).usingRecursiveComparison().isEqualTo(derived);
    assertThat(copy(hooked()))
        .extracting(h -> h.id, h -> h.name, h -> h.length, h -> h.forgotten)
        .containsExactly(7L, "tea", 3, "kept");
  }

  @Test
  void listSubclassKeepsItsFieldsAndElementsThatAreNotSerializable() throws Exception {
    Page page = new Page();
    page.add(new Box(1));
    page.total = 99;
    page.cursor = "next";

    Page copy = copy(page);

    assertThat(copy).containsExactly(new Box(1));
    assertThat(copy.total).isEqualTo(99);
    assertThat(copy.cursor).isEqualTo("next");
  }

  @Test
  void hooksRun() throws Exception {
    Indexed indexed = new Indexed();
    indexed.words.add("tea");
    indexed.readResolve();
    External external = new External();
    external.content = new Box(indexed);

    Box copy = (Box) copy(external).content;

    assertThat(((Indexed) copy.content()).index).containsEntry("tea", 0);
  }

  @Test
  void constantsAndSentinelsKeepTheirIdentity() throws Exception {
    List<Status> copy = copy(List.of(Status.OPEN, new Status("open"), Status.OPEN));

    assertThat(copy.get(0)).isSameAs(Status.OPEN).isSameAs(copy.get(2)).isNotSameAs(copy.get(1));
    assertThat(copy.get(1).detail).isSameAs(Status.NONE);
    assertThat(copy.get(1).lock).isNotNull();
  }

  @Test
  void constantWithOtherStateThanTheWritersIsNotTakenForIt() throws Exception {
    ObjectCodec codec = codec();
    Settings.CURRENT.limit = 1;
    byte[] bytes = codec.encode(Settings.CURRENT);
    Settings.CURRENT.limit = 2;

    assertThat(((Settings) codec.decode(bytes)).limit).isEqualTo(1);
  }

  @Test
  void memoisedHashIsLeftForTheReaderToCompute() throws Exception {
    Memo memo = new Memo();
    int hash = memo.hashCode();

    Memo copy = copy(memo);

    assertThat(copy.hash).isZero();
    assertThat(copy.hashCode()).isEqualTo(hash);
  }

  @Test
  void recordIsRefusedOnlyIfItsConstructorChangesTheData() throws Exception {
    assertThat(copy(new Defensive(List.of("a"))).names()).containsExactly("a");
    assertRefused(new Greeting("Ann"), "Greeting changes text");
  }

  @Test
  void proxyWithASerializableHandlerComesBack() throws Exception {
    Supplier<?> proxy =
        (Supplier<?>)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Supplier.class}, new Handler("tea"));

    assertThat(copy(proxy).get()).isEqualTo("tea");
  }

  @Test
  void liveResourceIsRefusedWithItsPlace() {
    for (Object resource :
        List.of(
            Thread.currentThread(),
            new CompletableFuture<>(),
            new ByteArrayInputStream(new byte[0]))) {
      assertRefused(
          new Box(List.of(resource)),
          "value.content[] is a " + resource.getClass().getName(),
          "live resource");
    }
  }

  @Test
  void refusalQuotesNoData() {
    assertThatThrownBy(() -> codec().encode(new Picky(42)))
        .hasMessageContaining("Picky.readResolve threw java.lang.IllegalStateException")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @Test
  void surrogateStandsInWhereverTheObjectIs() throws Exception {
    ObjectCodec codec =
        new ObjectCodec(
            List.of(
                new Surrogate() {
                  @Override
                  public boolean appliesTo(Class<?> type) {
                    return type == CompletableFuture.class;
                  }

                  @Override
                  public Object replace(Object value) {
                    return ((CompletableFuture<?>) value).join();
                  }

                  @Override
                  @SuppressWarnings("FutureReturnValueIgnored")
                  public Object restore(Object standIn) {
                    return CompletableFuture.completedFuture(standIn);
                  }
                }));
    Page page = new Page();
    page.add(CompletableFuture.completedFuture("tea"));

    Page copy = (Page) codec.decode(codec.encode(page));

    assertThat(((CompletableFuture<?>) copy.get(0)).join()).isEqualTo("tea");
  }
}
