/**
 * What operators are told of every region. No guarantee rests on it.
 *
 * <p>Instances report to their region over pub/sub, a monitor per log adds what Redis and the
 * canary say, and regions report to each other through Kafka. So any invalidator can answer for all
 * of them from memory, whatever is down.
 */
@NullMarked
package io.tidemark.invalidator.status;

import org.jspecify.annotations.NullMarked;
