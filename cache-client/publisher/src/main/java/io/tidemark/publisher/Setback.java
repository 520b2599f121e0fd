package io.tidemark.publisher;

import java.util.Locale;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortedException;

/** What a failure of the producer means for its record. */
enum Setback {
  /** Waiting may cure it: brokers are down, names do not resolve, or the topic is yet to come. */
  OUTAGE,

  TOO_LARGE,

  /** Every record will be refused until the credentials, the ACLs or the topic are put right. */
  FORBIDDEN,

  /** The user's transaction has ended without it, and it does not belong in the next one. */
  NO_TRANSACTION,

  /** Anything else, which may concern this record or this producer alone. */
  REFUSED;

  static Setback of(Exception failure, boolean usersProducer) {
    Throwable root = Failures.rootCause(failure);
    // Kafka marks two of these cases only by their text.
    String text = String.valueOf(root.getMessage()).toLowerCase(Locale.ROOT);
    if (root instanceof AuthenticationException
        || root instanceof AuthorizationException
        || root instanceof InvalidTopicException
        || failure instanceof AuthenticationException) {
      return FORBIDDEN;
    }
    if (failure instanceof RetriableException || text.contains("no resolvable bootstrap")) {
      return OUTAGE;
    }
    if (failure instanceof RecordTooLargeException
        || failure instanceof RecordBatchTooLargeException) {
      return TOO_LARGE;
    }
    boolean outsideTransaction =
        failure instanceof TransactionAbortedException
            || (failure instanceof IllegalStateException && text.contains("transaction"));
    return usersProducer && outsideTransaction ? NO_TRANSACTION : REFUSED;
  }
}
