package io.tidemark.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.RedisCommandInterruptedException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Redis's replies as plain futures. */
public final class Replies {
  private Replies() {}

  /** Sends a command. A link that is down fails the future, like any other fault. */
  public static <T> CompletableFuture<T> of(Supplier<? extends CompletionStage<T>> command) {
    try {
      return command.get().toCompletableFuture();
    } catch (RedisException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /**
   * Waits for a reply, which the link's command timeout bounds.
   *
   * @throws RedisException for every kind of failure
   */
  public static <T> T await(Future<T> reply) {
    return await(reply, Duration.ofNanos(Long.MAX_VALUE));
  }

  static <T> T await(Future<T> reply, Duration limit) {
    try {
      return reply.get(limit.toNanos(), NANOSECONDS);
    } catch (TimeoutException e) {
      throw new RedisCommandTimeoutException("a reply has been lost");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RedisCommandInterruptedException(e);
    } catch (ExecutionException | CancellationException e) {
      throw cause(e) instanceof RedisException redis ? redis : new RedisException(cause(e));
    }
  }

  /** What went wrong, without the wrappers that futures add. */
  public static Throwable cause(Throwable failure) {
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && failure.getCause() != null ? cause(failure.getCause()) : failure;
  }

  /** The innermost message, which is the one that names the cause. */
  public static String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null ? describe(cause) : String.valueOf(failure);
  }
}
