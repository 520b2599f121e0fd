package io.tidemark.client.codec;

import static io.tidemark.client.codec.RoundTrip.assertRefused;
import static io.tidemark.client.codec.RoundTrip.copy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class CyclesTest {
  static final class Node {
    Object next;
    List<String> name;

    Node(String name) {
      this.name = List.of(name);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Node node && Objects.equals(name, node.name);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(name);
    }
  }

  record Team(List<Object> members) {}

  @Test
  void setFindsAKeyThatWasNotCompleteWhenItWasAdded() throws Exception {
    Node a = new Node("a");
    Node b = new Node("b");
    a.next = b;
    b.next = new HashSet<>(Set.of(a, b));

    Node copy = copy(a);

    Set<?> set = (Set<?>) ((Node) copy.next).next;
    assertThat(set.contains(copy) && set.contains(copy.next)).isTrue();
  }

  @Test
  void immutableSetThatWouldLoseSuchAKeyIsRefused() {
    Node a = new Node("a");
    Node b = new Node("b");
    a.next = b;
    b.next = ImmutableSet.of(a, b);

    assertRefused(a, "in a cycle");

    b.next = Collections.unmodifiableCollection(ImmutableSet.of(a, b));
    assertRefused(a, "in a cycle");
  }

  @Test
  void fieldCanLeadBackToAnyHolder() throws Exception {
    List<UnaryOperator<Object>> holders =
        List.of(
            node -> List.of(node),
            node -> ImmutableList.of(node),
            node -> Collections.unmodifiableCollection(new ArrayList<>(List.of(node))));
    for (UnaryOperator<Object> holder : holders) {
      Node node = new Node("a");
      node.next = holder.apply(node);

      Iterable<?> copy = (Iterable<?>) copy(node.next);

      assertThat(((Node) copy.iterator().next()).next == copy).isTrue();
    }
  }

  @Test
  void cycleThroughTwoHookedObjectsKeepsItsIdentity() throws Exception {
    ClassesTest.Page outer = new ClassesTest.Page();
    ClassesTest.Page inner = new ClassesTest.Page();
    Node node = new Node("a");
    outer.add(node);
    node.next = inner;
    inner.add(node);
    inner.add(outer);

    ClassesTest.Page copy = copy(outer);

    List<?> innerCopy = (List<?>) ((Node) copy.get(0)).next;
    assertThat(innerCopy.get(0) == copy.get(0) && innerCopy.get(1) == copy).isTrue();
  }

  @Test
  void recordInItsOwnListIsRefused() {
    Team team = new Team(new ArrayList<>());
    team.members().add(team);

    assertRefused(team, "holds itself");
  }

  @Test
  void longChainIsFaithfulOrRefused() throws Exception {
    int length = 0;
    for (Node node = copy(chain(10_000)); node != null; node = (Node) node.next) {
      length++;
    }
    assertThat(length).isEqualTo(10_000);
    assertRefused(chain(100_000), "objects deep");
  }

  @Test
  void chainOfHookedObjectsGoesAsDeepAsOnTheJdksSerialisation() throws Exception {
    ClassesTest.External head = null;
    for (int i = 0; i < 2000; i++) {
      ClassesTest.External link = new ClassesTest.External();
      link.content = head;
      head = link;
    }

    int length = 0;
    for (Object link = copy(head); link != null; link = ((ClassesTest.External) link).content) {
      length++;
    }
    assertThat(length).isEqualTo(2000);
  }

  private static Node chain(int length) {
    Node head = null;
    for (int i = 0; i < length; i++) {
      Node node = new Node("n");
      node.next = head;
      head = node;
    }
    return head;
  }
}
