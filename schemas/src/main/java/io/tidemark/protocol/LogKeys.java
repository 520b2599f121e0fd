package io.tidemark.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tidemark.Namespace;

/**
 * The names of a namespace's log in Redis. They share one hash slot.
 *
 * <pre>
 * tm1:{shop}:head       hash     see {@link Head}
 * tm1:{shop}:log        stream   a {@link Frame} per record, with its seq as the id
 * tm1:{shop}:sources    hash     each Kafka cluster's checkpoint, and the invalidators' settings
 * tm1:{shop}:purger     string   the replica whose turn it is to purge
 * tm1:{shop}:sweeper    string   likewise to sweep
 * tm1:{shop}:paused     string   who has paused both; it expires
 * tm1:{shop}:sweep-now  string   who has asked for a sweep
 * tm1:{shop}:frames:0   channel  each frame as it is appended, for database 0
 * tm1:{shop}:landed:0   channel  the key of each lease given up while another instance waited
 * tm1:{shop}:reports:0  channel  each instance's {@link InstanceReport}
 * </pre>
 */
public record LogKeys(Namespace namespace) {
  /** Starts every name, and carries the layout's version. */
  static final String ROOT = "tm1:";

  public byte[] head() {
    return name("head");
  }

  public byte[] log() {
    return name("log");
  }

  public byte[] sources() {
    return name("sources");
  }

  public byte[] purger() {
    return name("purger");
  }

  public byte[] sweeper() {
    return name("sweeper");
  }

  public byte[] paused() {
    return name("paused");
  }

  public byte[] sweepNow() {
    return name("sweep-now");
  }

  /** Channels are shared by all database numbers, so the name has to tell them apart. */
  public byte[] frames(int database) {
    return name("frames:" + database);
  }

  public byte[] landed(int database) {
    return name("landed:" + database);
  }

  public byte[] reports(int database) {
    return name("reports:" + database);
  }

  private byte[] name(String suffix) {
    return (ROOT + '{' + namespace + "}:" + suffix).getBytes(US_ASCII);
  }
}
