package io.tidemark.invalidator.admin;

import io.lettuce.core.RedisException;
import io.tidemark.publisher.PublishException;
import io.tidemark.redis.Replies;
import java.util.Map;
import org.jdbi.v3.core.JdbiException;

/** A request that is not carried out, and the status that says so. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  Refusal(int status, String why) {
    super(why);
    this.status = status;
  }

  /** Rethrows what is neither the caller's mistake nor a dependency's fault. */
  static Refusal of(RuntimeException failure) {
    Throwable cause = Replies.cause(failure);
    if (cause instanceof Refusal refusal) {
      return refusal;
    }
    if (cause instanceof IllegalArgumentException) {
      return new Refusal(400, String.valueOf(cause.getMessage()));
    }
    if (cause instanceof PublishException) {
      return new Refusal(503, String.valueOf(cause.getMessage()));
    }
    if (cause instanceof RedisException) {
      return new Refusal(503, "Redis is unavailable: " + Replies.describe(cause));
    }
    if (cause instanceof JdbiException) {
      return new Refusal(503, "the ledger is unavailable: " + Replies.describe(cause));
    }
    throw failure;
  }

  Reply reply() {
    return new Reply(status, Map.of("error", String.valueOf(getMessage())));
  }
}
