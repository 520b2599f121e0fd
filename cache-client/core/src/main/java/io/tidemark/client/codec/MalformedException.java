package io.tidemark.client.codec;

import java.io.IOException;

/** Bytes cannot be decoded. Unlike a hook's exception, its message holds none of their data. */
final class MalformedException extends IOException {
  private static final long serialVersionUID = 1;

  MalformedException(String message) {
    super(message);
  }

  /** Says what a constructor or hook threw and where, but leaves out its message. */
  static String describe(Throwable failure) {
    if (failure instanceof MalformedException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof StackOverflowError) {
      return "it is nested too deeply, or a hashCode in it never ends";
    }
    Throwable cause =
        failure instanceof ReflectiveOperationException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    for (StackTraceElement frame : cause.getStackTrace()) {
      if (!frame.getClassName().startsWith("java.") && !frame.getClassName().startsWith("jdk.")) {
        return "%s.%s threw %s"
            .formatted(frame.getClassName(), frame.getMethodName(), cause.getClass().getName());
      }
    }
    return cause.getClass().getName() + " was thrown";
  }
}
