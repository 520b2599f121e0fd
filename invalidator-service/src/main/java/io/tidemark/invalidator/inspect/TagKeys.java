package io.tidemark.invalidator.inspect;

import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.tidemark.Target;
import io.tidemark.protocol.Bucket;
import io.tidemark.protocol.TargetId;
import io.tidemark.redis.Replies;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of the keys that are indexed under a tag.
 *
 * @param next where the next page starts; null on the last
 */
public record TagKeys(List<Target.Key> keys, @Nullable String next) {
  /** A bucket, and Redis's cursor in its index. */
  public record Cursor(int bucket, String scan) {
    public static final Cursor START = new Cursor(0, "0");

    public static Cursor parse(String text) {
      if (!text.matches("\\d{1,4}-\\d{1,19}")) {
        throw new IllegalArgumentException("must be the \"next\" of an earlier page");
      }
      String[] parts = text.split("-", -1);
      return new Cursor(Integer.parseInt(parts[0]), parts[1]);
    }

    @Override
    public String toString() {
      return bucket + "-" + scan;
    }
  }

  /** The page ends once it has {@code limit} keys. Redis's last reply may take it over that. */
  public static TagKeys of(Store store, Target.Tag tag, Cursor from, int limit) {
    Deadline deadline = Deadline.fromNow();
    List<Bucket> buckets = store.layout().buckets();
    List<Target.Key> keys = new ArrayList<>();
    Cursor at = from;
    while (at.bucket < buckets.size() && keys.size() < limit && !deadline.hasPassed()) {
      Bucket bucket = buckets.get(at.bucket);
      var page =
          Replies.await(
              store
                  .redis()
                  .commands()
                  .sscan(
                      bucket.index(TargetId.of(tag)),
                      ScanCursor.of(at.scan),
                      ScanArgs.Builder.limit(limit - keys.size())));
      store
          .existing(bucket, page.getValues())
          .forEach(member -> keys.add((Target.Key) TargetId.wrap(member).target()));
      at =
          page.isFinished()
              ? new Cursor(at.bucket + 1, "0")
              : new Cursor(at.bucket, page.getCursor());
    }
    return new TagKeys(keys, at.bucket < buckets.size() ? at.toString() : null);
  }
}
