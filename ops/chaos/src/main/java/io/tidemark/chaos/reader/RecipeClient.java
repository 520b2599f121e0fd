package io.tidemark.chaos.reader;

import static java.util.stream.Collectors.toMap;

import io.tidemark.Receipt;
import io.tidemark.bench.contender.CacheSpec;
import io.tidemark.bench.contender.RecipeReader;
import io.tidemark.chaos.history.Journal.Served;
import io.tidemark.chaos.workload.RecipePurge;
import io.tidemark.chaos.workload.Rows;
import io.tidemark.client.Health;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The recipe. It has no asynchronous or nested reads, so those are plain ones. */
final class RecipeClient implements Client {
  private final RecipeReader reader;

  RecipeClient(Plan plan, Source source) {
    reader =
        new RecipeReader(
            plan.redis(),
            new CacheSpec("rows", Duration.ofMillis(plan.ttlMillis()), Rows.COUNT),
            key -> {
              int row = Integer.parseInt(key);
              int version = source.readReplica(row).version();
              LockSupport.parkNanos(source.dawdleNanos(row));
              return new io.tidemark.bench.contender.Source.Row(
                  Integer.toString(version), RecipePurge.tagsOf(row));
            });
  }

  @Override
  public Row get(int row) {
    return parse(row, reader.get(Integer.toString(row)));
  }

  @Override
  public Row getAsync(int row) {
    return get(row);
  }

  @Override
  public Row getNested(int row) {
    return get(row);
  }

  @Override
  public Map<Integer, Row> getAll(List<Integer> rows) {
    return reader.getAll(rows.stream().map(String::valueOf).toList()).entrySet().stream()
        .map(entry -> parse(Integer.parseInt(entry.getKey()), entry.getValue()))
        .collect(toMap(Row::id, row -> row));
  }

  @Override
  public @Nullable Row getIfPresent(int row) {
    String value = reader.getIfPresent(Integer.toString(row));
    return value == null ? null : parse(row, value);
  }

  private static Row parse(int row, String value) {
    return new Row(row, Integer.parseInt(value));
  }

  @Override
  public void getUnique(String key) {
    throw new UnsupportedOperationException("the recipe is not soaked");
  }

  @Override
  public CompletableFuture<Void> await(Receipt receipt) {
    throw new UnsupportedOperationException("the recipe has no receipts");
  }

  @Override
  public @Nullable Health health() {
    return null;
  }

  @Override
  public Served served() {
    return Served.NONE;
  }

  @Override
  public void close() {
    reader.close();
  }
}
