package io.tidemark.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tidemark.Namespace;
import io.tidemark.Target;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The names of one bucket's keys. They share one hash slot, so a script can change them together.
 * After a prefix such as {@code tm1:shop:32:{x7}:} (namespace, bucket count, hash tag) come:
 *
 * <pre>
 * state              string  see {@link BucketState}
 * k:8:products:42    string  an {@link Entry}, named by its key's {@link TargetId}
 * l:k:8:products:42  string  the lease on loading an entry: its owner, then "+" if anyone waits
 * i:t:category:7     set     an index: the keys of the entries that carry this target
 * d:t:category:7     set     an index that the purge has detached and is draining
 * pending            hash    each detached index's target, and the stamp that survives it
 * </pre>
 */
public final class Bucket {
  /** What a key holds. */
  public enum Kind {
    STATE,
    ENTRY,
    INDEX,
    DETACHED,
    OTHER
  }

  /** A key taken apart. {@code target} means something for an entry or an index only. */
  public record Key(Bucket bucket, int bucketCount, Kind kind, TargetId target) {}

  private static final Pattern KEY =
      Pattern.compile(
          "(" + LogKeys.ROOT + "[^:]+:(\\d{1,4}):\\{\\w+}:)(i:|d:|)(.*)", Pattern.DOTALL);

  private final String prefix;
  private final byte[] entryPrefix;
  private final byte[] indexPrefix;
  private final byte[] state;

  Bucket(Namespace namespace, int count, String hashTag) {
    this(LogKeys.ROOT + namespace + ':' + count + ":{" + hashTag + "}:");
  }

  private Bucket(String prefix) {
    this.prefix = prefix;
    this.entryPrefix = name("");
    this.indexPrefix = name("i:");
    this.state = name("state");
  }

  /** A SCAN pattern for the keys of all of a namespace's buckets, in any layout. */
  public static String pattern(Namespace namespace) {
    return LogKeys.ROOT + namespace + ":*";
  }

  /** A SCAN pattern for the entries of one cache, in any layout. */
  public static String pattern(Namespace namespace, Target.Cache cache) {
    String start = TargetId.of(new Target.Key(cache.name(), "")).toString();
    return pattern(namespace) + "}:" + start.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + "*";
  }

  /** A SCAN pattern for the entries of every cache, in any layout. */
  public static String entriesPattern(Namespace namespace) {
    return pattern(namespace) + "}:k:*";
  }

  /** Returns null for a key that belongs to no bucket. */
  public static @Nullable Key parse(byte[] key) {
    // This charset maps bytes to characters one to one.
    Matcher parts = KEY.matcher(new String(key, ISO_8859_1));
    if (!parts.matches()) {
      return null;
    }
    String rest = parts.group(4);
    Kind kind =
        switch (parts.group(3)) {
          case "i:" -> Kind.INDEX;
          case "d:" -> Kind.DETACHED;
          default ->
              rest.startsWith("k:") ? Kind.ENTRY : rest.equals("state") ? Kind.STATE : Kind.OTHER;
        };
    return new Key(
        new Bucket(parts.group(1)),
        Integer.parseInt(parts.group(2)),
        kind,
        TargetId.wrap(rest.getBytes(ISO_8859_1)));
  }

  public byte[] state() {
    return state;
  }

  public byte[] pending() {
    return name("pending");
  }

  public byte[] entry(TargetId key) {
    return entry(key.bytes());
  }

  /** The entry that a member of an index stands for. */
  public byte[] entry(byte[] member) {
    return concat(entryPrefix, member);
  }

  public byte[] index(TargetId target) {
    return concat(indexPrefix, target.bytes());
  }

  public byte[] detached(TargetId target) {
    return lettered('d', target);
  }

  public byte[] lease(TargetId key) {
    return lettered('l', key);
  }

  private byte[] lettered(char letter, TargetId target) {
    byte[] key = index(target);
    key[entryPrefix.length] = (byte) letter;
    return key;
  }

  private byte[] name(String suffix) {
    return (prefix + suffix).getBytes(ISO_8859_1);
  }

  private static byte[] concat(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bucket bucket && prefix.equals(bucket.prefix);
  }

  @Override
  public int hashCode() {
    return prefix.hashCode();
  }

  @Override
  public String toString() {
    return prefix;
  }
}
