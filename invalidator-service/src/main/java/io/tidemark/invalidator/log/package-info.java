/**
 * Writing a region's log.
 *
 * <p>An invalidation takes effect as one frame appended to the log, whatever its tag's size. Beside
 * the log lies the Kafka <em>checkpoint</em>, and an append succeeds only if it finds the
 * checkpoint that it was built on. So Redis says where to resume: a failover that loses frames
 * loses their checkpoint with them, and we read those events again. For the same reason any number
 * of replicas can run at once, and the first to append wins.
 *
 * <p>Silence proves nothing, so the log also <em>vouches</em>. The {@link
 * io.tidemark.invalidator.log.Voucher} takes the time of a frame and then asks Kafka where the
 * topic ends. Once the checkpoint has reached that end, every event acknowledged before that time
 * is in the log, and the next frame says so.
 *
 * <p>Each Kafka cluster is a <em>source</em>, with an appender, a checkpoint and a vouched time of
 * its own. The log vouches for the earliest of those times.
 *
 * <p>Where a checkpoint is gone, or Kafka cannot continue from it, a new log is <em>opened</em> at
 * the topic's end. That voids every older entry. An event that names everything moves {@code
 * opened} too, and keeps the log.
 */
@NullMarked
package io.tidemark.invalidator.log;

import org.jspecify.annotations.NullMarked;
