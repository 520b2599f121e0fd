/**
 * Publishes invalidations to Kafka. Start at {@link io.tidemark.publisher.InvalidationPublisher}.
 *
 * <p>An event passes through four threads, so that none can hold up the one before it. The caller
 * encodes it and adds it to the {@code Backlog}. The {@code Sender} gives it to Kafka's producer,
 * which may block. Kafka's I/O thread takes it out of the backlog, or puts it back for another try.
 * A thread of {@code Completions} completes its future, which runs the user's callbacks.
 *
 * <p>The future and the event have separate lives. {@code Futures} fails the one at its deadline,
 * and the {@code Backlog} keeps the other until Kafka has it.
 */
@NullMarked
package io.tidemark.publisher;

import org.jspecify.annotations.NullMarked;
