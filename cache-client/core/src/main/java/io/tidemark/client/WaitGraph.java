package io.tidemark.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** Which loads wait for which, so that a loader never waits for a load that is waiting for it. */
final class WaitGraph {
  /** The loads that one caller leads. */
  static final class Node {
    private final Set<Node> waitsFor = new HashSet<>(2);
    private volatile boolean finished;

    void finish() {
      finished = true;
    }
  }

  /** Records the wait, or returns false if it would never end. */
  synchronized boolean tryWait(Node waiter, Node other) {
    Set<Node> seen = new HashSet<>();
    Deque<Node> open = new ArrayDeque<>(Set.of(other));
    while (!open.isEmpty()) {
      Node node = open.pop();
      if (node.equals(waiter)) {
        return false;
      }
      if (!node.finished && seen.add(node)) {
        open.addAll(node.waitsFor);
      }
    }
    waiter.waitsFor.add(other);
    return true;
  }
}
