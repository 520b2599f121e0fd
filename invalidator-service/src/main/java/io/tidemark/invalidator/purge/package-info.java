/**
 * Freeing the memory of invalidated entries.
 *
 * <p>Readers reject an entry as soon as the log names one of its targets; the purge follows behind.
 * A bucket's {@code mark} says that every event acknowledged before then has been purged from it,
 * which lets a reader trust entries older than its own memory of the log.
 *
 * <p>A <em>pass</em> moves {@code mark} up to a time that the log has vouched for:
 *
 * <ol>
 *   <li><em>Begin</em> raises {@code floor} to that time. From then on the bucket refuses an entry
 *       unless its writer has checked it against the log that far, so nothing that this pass should
 *       remove can arrive behind it.
 *   <li><em>Detach</em> renames the indexes of a batch of targets, so that new entries go to fresh
 *       ones. <em>Drain</em> then scans each detached set, unlinks the entries stamped before their
 *       invalidation, and puts newer ones back. This repeats for every batch.
 *   <li><em>Commit</em> sets {@code mark = floor}.
 * </ol>
 *
 * <p>The bucket itself counts the steps and lists the detached sets, and refuses a step that is out
 * of turn or finds a set undrained. A pass that meets a crash, a failover or a rival therefore
 * never commits, and the next starts again from {@code mark}. The lease only saves duplicate work.
 *
 * <p>The <em>sweep</em> removes what no pass reaches: index members whose entry has expired,
 * entries voided by a whole-cache invalidation, a new log or a new layout, and entries whose index
 * was evicted.
 */
@NullMarked
package io.tidemark.invalidator.purge;

import org.jspecify.annotations.NullMarked;
