package io.tidemark.bench.scenario;

import io.tidemark.bench.contender.Reader;
import io.tidemark.bench.contender.Source.Row;
import io.tidemark.bench.contender.Subject;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One caller that goes round keys of its own, so that no two callers can share a read, and checks
 * every answer.
 *
 * <p>An answer from Redis is a new object, and one from L1 is the object that it was last time. So
 * the caller keeps the last answer for a sample of its keys, and counts the repeats.
 */
final class RemoteReads implements Runnable {
  private static final int SAMPLE_EVERY = 16;
  private static final double MOST_FROM_L1 = 0.02;

  private final Subject subject;
  private final Reader reader;
  private final List<String> keys;
  private final List<String> expected;
  private final int batch;
  private final @Nullable String[] last;
  private int next;
  private long sampled;
  private long fromL1;

  /** Reads {@code batch} keys a call, which must divide their number. */
  RemoteReads(Subject subject, Reader reader, List<String> keys, int batch) {
    this.subject = subject;
    this.reader = reader;
    this.keys = keys;
    this.expected = keys.stream().map(Row::valueOf).toList();
    this.batch = batch;
    this.last = new String[keys.size()];
  }

  @Override
  public void run() {
    if (batch == 1) {
      check(next, reader.get(keys.get(next)));
    } else {
      Map<String, String> values = reader.getAll(keys.subList(next, next + batch));
      for (int i = next; i < next + batch; i++) {
        check(i, values.get(keys.get(i)));
      }
    }
    next = (next + batch) % keys.size();
  }

  static void checkLevel(Subject subject, List<RemoteReads> callers) {
    long sampled = callers.stream().mapToLong(caller -> caller.sampled).sum();
    long fromL1 = callers.stream().mapToLong(caller -> caller.fromL1).sum();
    if ((double) fromL1 > MOST_FROM_L1 * (double) sampled) {
      throw new WrongResultException(
          subject.toString(), "answered " + fromL1 + " of " + sampled + " sampled reads from L1");
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void check(int index, @Nullable String value) {
    if (!expected.get(index).equals(value)) {
      Catalog.check(subject, keys.get(index), value);
    }
    if (index % SAMPLE_EVERY == 0) {
      sampled++;
      fromL1 += last[index] == value ? 1 : 0;
      last[index] = value;
    }
  }
}
