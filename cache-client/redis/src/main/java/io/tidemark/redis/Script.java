package io.tidemark.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.codec.Base16;
import io.tidemark.protocol.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A Lua script, run by its digest and sent whole to a server that has not seen it. */
public final class Script<T> {
  private static final String FORMATS = read(Frame.class, "formats.lua");

  private final byte[] source;
  private final String digest;
  private final ScriptOutputType output;

  private Script(Class<?> owner, String file, ScriptOutputType output) {
    this.source = read(owner, file).replace("-- use formats", FORMATS).getBytes(UTF_8);
    this.digest = Base16.digest(source);
    this.output = output;
  }

  /** The script in the resource {@code file}, beside {@code owner}, that returns an integer. */
  public static Script<Long> returningNumber(Class<?> owner, String file) {
    return new Script<>(owner, file, ScriptOutputType.INTEGER);
  }

  /** Likewise for an array, whose items arrive as {@code Long}, {@code byte[]} or {@code List}. */
  public static Script<List<Object>> returningList(Class<?> owner, String file) {
    return new Script<>(owner, file, ScriptOutputType.MULTI);
  }

  /** A number as a script's argument. */
  public static byte[] number(long value) {
    return Long.toString(value).getBytes(US_ASCII);
  }

  public CompletableFuture<T> run(RedisLink redis, List<byte[]> keys, List<byte[]> arguments) {
    byte[][] keyArray = keys.toArray(byte[][]::new);
    byte[][] argumentArray = arguments.toArray(byte[][]::new);
    return Replies.<T>of(() -> redis.commands().evalsha(digest, output, keyArray, argumentArray))
        .exceptionallyCompose(
            failure ->
                Replies.cause(failure) instanceof RedisNoScriptException
                    ? redis.commands().<T>eval(source, output, keyArray, argumentArray)
                    : CompletableFuture.failedFuture(failure));
  }

  private static String read(Class<?> owner, String file) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(file), file)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
