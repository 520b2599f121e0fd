package io.tidemark.invalidator.admin;

import static java.util.Objects.requireNonNullElse;

import io.tidemark.Target;
import io.tidemark.invalidator.inspect.TagKeys;
import io.tidemark.invalidator.ledger.Page;
import io.tidemark.invalidator.ledger.Query;
import org.jspecify.annotations.Nullable;

/** The paged lists: the ledger's events, and a tag's keys. */
final class Searches {
  private static final int DEFAULT_LIMIT = 50;

  private Searches() {}

  static Page events(Served served, Parameters given, boolean malformedOnly) {
    Query query =
        new Query(
            served.namespace(),
            target(given),
            given.text("id"),
            given.text("source"),
            malformedOnly,
            given.time("from"),
            given.time("to"),
            given.read("after", Query.Cursor::parse),
            limit(given));
    if (served.ledger() == null) {
      throw new Refusal(404, "this region keeps no ledger: ask one that has ledger.enabled");
    }
    return served.ledger().search(query);
  }

  static TagKeys keys(Served served, Parameters given) {
    return TagKeys.of(
        given.choice("redis", served.stores()),
        new Target.Tag(given.required("tag")),
        requireNonNullElse(given.read("after", TagKeys.Cursor::parse), TagKeys.Cursor.START),
        limit(given));
  }

  private static int limit(Parameters given) {
    return given.number("limit", Query.MAX_LIMIT, DEFAULT_LIMIT);
  }

  private static @Nullable Target target(Parameters given) {
    String tag = given.text("tag");
    String cache = given.text("cache");
    String key = given.text("key");
    if (given.flag("everything")) {
      if (tag != null || cache != null || key != null) {
        throw new IllegalArgumentException("everything cannot go with a tag, a cache or a key");
      }
      return new Target.Everything();
    }
    if (tag != null && (cache != null || key != null)) {
      throw new IllegalArgumentException(
          "give a tag, or a cache with or without a key, but not both");
    }
    if (cache != null) {
      return key == null ? new Target.Cache(cache) : Target.Key.named(cache, key);
    }
    if (key != null) {
      throw new IllegalArgumentException("key needs its cache");
    }
    return tag == null ? null : new Target.Tag(tag);
  }
}
