package io.tidemark.chaos.workload;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The kinds of row. Rows are numbered from 0, and each adjacent pair shares a tag. Every fourth
 * block of rows is for Spring's annotations, in caches of its own.
 */
public enum Rows {
  /** Written and read every few milliseconds, to time invalidations. */
  PROBE("probes", 0, 4),
  /** Read all the time, and written about once a second. */
  HOT("rows", 4, 72),
  /** Written twice in quick succession and then left for a while, so that a stale fill lasts. */
  WARM("rows", 72, 1_072),
  /** Two blocks, each invalidated as a whole cache of its own, which hides no other lost event. */
  RANKING("rankings", 1_072, 1_088),
  /**
   * Cached at the start, written at most once, and not read until a fault has healed. So neither a
   * later write nor a blind instance's reloading can make up for a lost event.
   */
  DORMANT("archive", 1_088, 3_088),
  /** Cached at the start and never written, to count what survives in L2. */
  STILL("archive", 3_088, 3_588),
  /** First loaded just before their only write, by a loader that goes on until long after it. */
  SLOW("rows", 3_588, 5_988);

  public static final int COUNT = SLOW.end;
  public static final int PER_TAG = 2;
  public static final int PER_BLOCK = 8;

  /** Ends the name of a cache that annotated methods fill. */
  public static final String ANNOTATED = "-annotated";

  private static final Rows[] KINDS = values();

  private final String cache;
  private final String annotatedCache;
  private final int first;
  private final int end;

  Rows(String cache, int first, int end) {
    this.cache = cache;
    this.annotatedCache = cache + ANNOTATED;
    this.first = first;
    this.end = end;
  }

  public static Rows kindOf(int row) {
    for (Rows kind : KINDS) {
      if (row < kind.end) {
        return kind;
      }
    }
    throw new IllegalArgumentException("there is no row " + row);
  }

  public static boolean isAnnotated(int row) {
    return row / PER_BLOCK % 4 == 3;
  }

  public static String cacheOf(int row) {
    Rows kind = kindOf(row);
    return isAnnotated(row) ? kind.annotatedCache : kind.cache;
  }

  public static List<String> caches() {
    return IntStream.range(0, COUNT).mapToObj(Rows::cacheOf).distinct().toList();
  }

  public static String tagOf(int row) {
    return "pair:" + row / PER_TAG;
  }

  public static List<Integer> of(Rows... kinds) {
    return Arrays.stream(kinds)
        .flatMap(kind -> IntStream.range(kind.first, kind.end).boxed())
        .toList();
  }

  public int first() {
    return first;
  }

  public int count() {
    return end - first;
  }

  public boolean has(int row) {
    return row >= first && row < end;
  }

  public int any(RandomGenerator random) {
    return random.nextInt(first, end);
  }
}
