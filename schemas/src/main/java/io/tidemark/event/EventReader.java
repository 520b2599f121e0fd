package io.tidemark.event;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.tidemark.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the events in one record. A value with one plain meaning becomes a target. Any other
 * becomes a problem, and reading goes on with the next.
 *
 * <p>Each method starts on the first token of its value and ends on the last.
 */
final class EventReader {
  private final JsonParser json;
  private final Findings findings;

  EventReader(JsonParser json, Findings findings) {
    this.json = json;
    this.findings = findings;
  }

  void readRecord() throws IOException {
    while (json.nextToken() != null) {
      oneOrMany(this::readEvent);
    }
    if (findings.count() == 0) {
      findings.problem("the record holds no event");
    }
  }

  private void readEvent() throws IOException {
    if (!json.hasToken(JsonToken.START_OBJECT)) {
      findings.problem(refusal("an event must be a JSON object"));
      return;
    }
    int before = findings.count();
    var loose = new CacheAndKeys();
    String ignored = null;
    try {
      for (String field = nextField(); field != null; field = nextField()) {
        switch (field) {
          case "tags", "tag" -> readNames("a tag", tag -> addTag(tag, loose));
          case "caches" -> readNames("a cache name", findings::cache);
          case "everything" -> readEverything();
          case "cache" -> readNames("a cache name", loose.caches::add);
          case "keys", "key" -> readKeys(loose);
          case "id" -> findings.id = firstText(findings.id);
          case "source" -> findings.source = firstText(findings.source);
          case "reason" -> findings.reason = firstText(findings.reason);
          default -> {
            ignored = ignored == null ? json.currentName() : ignored;
            findings.ignoredField = requireNonNullElse(findings.ignoredField, ignored);
            json.skipChildren();
          }
        }
      }
    } catch (IOException e) {
      // The keys so far are good. A lone "cache" is not: its "key" may be in the unreadable part.
      addKeys(loose);
      throw e;
    }
    finishEvent(loose);
    if (findings.count() == before) {
      findings.problem(
          "the event has no \"tags\", \"keys\" or \"caches\" to invalidate"
              + (ignored == null ? "" : "; " + Text.quote(ignored) + " is not a known field"));
    }
  }

  /** An event's own "cache" holds its loose keys. With none, it is the singular of "caches". */
  private void finishEvent(CacheAndKeys loose) {
    if (loose.hasLooseKey) {
      addKeys(loose);
      return;
    }
    if (loose.caches.isEmpty()) {
      return;
    }
    if (loose.hasKeyField && !loose.hasKeyObject) {
      unclearCache(loose, "comes with a null key or no keys, and was left alone");
      return;
    }
    loose.caches.forEach(findings::cache);
    if (loose.hasTag || loose.hasKeyObject) {
      // The wider reading covers the narrower one, so it cannot leave stale data.
      unclearCache(loose, "may only say where the other targets are, but was dropped whole");
    }
  }

  private void unclearCache(CacheAndKeys loose, String what) {
    findings.problem(
        "cache %s %s; to drop a whole cache, name it in \"caches\""
            .formatted(Text.quote(loose.caches.get(0)), what));
  }

  private void readKeys(CacheAndKeys loose) throws IOException {
    loose.hasKeyField = true;
    if (json.hasToken(JsonToken.VALUE_NULL)) {
      return;
    }
    oneOrMany(
        () -> {
          if (json.hasToken(JsonToken.START_OBJECT)) {
            loose.hasKeyObject = true;
            readKeyObject(loose);
          } else {
            loose.hasLooseKey = true;
            readKey(loose);
          }
        });
  }

  private void readKeyObject(CacheAndKeys loose) throws IOException {
    int before = findings.count();
    var own = new CacheAndKeys();
    boolean hasCache = false;
    try {
      for (String field = nextField(); field != null; field = nextField()) {
        switch (field) {
          case "cache", "caches" -> {
            hasCache |= !json.hasToken(JsonToken.VALUE_NULL);
            readNames("a cache name", own.caches::add);
          }
          case "key", "keys" -> {
            if (!json.hasToken(JsonToken.VALUE_NULL)) {
              oneOrMany(() -> readKey(own));
            }
          }
          default -> json.skipChildren();
        }
      }
    } catch (IOException e) {
      addKeys(own);
      throw e;
    }
    if (own.keys.isEmpty() && findings.count() == before) {
      findings.problem(
          "an object in \"keys\" has no \"key\""
              + (own.caches.isEmpty() ? "" : " for cache " + Text.quote(own.caches.get(0))));
    }
    if (hasCache) {
      addKeys(own);
    } else {
      loose.keys.addAll(own.keys);
      loose.hasUnclearKey |= own.hasUnclearKey;
    }
    loose.hasLooseKey |= own.caches.isEmpty();
  }

  /** A null names no entry. Any other value may name one, though we cannot tell which. */
  private void readKey(CacheAndKeys found) throws IOException {
    boolean isNull = json.hasToken(JsonToken.VALUE_NULL);
    int before = found.keys.size();
    readName("a key", found.keys::add);
    found.hasUnclearKey |= !isNull && found.keys.size() == before;
  }

  private void addKeys(CacheAndKeys found) {
    if (found.hasUnclearKey) {
      found.caches.forEach(findings::widenTo);
    }
    if (found.keys.isEmpty()) {
      return;
    }
    if (found.caches.isEmpty()) {
      findings.problem(
          "key %s has no \"cache\"; write {\"cache\": ..., \"key\": ...}"
              .formatted(Text.quote(found.keys.get(0))));
      return;
    }
    List<String> caches =
        found.caches.size() == 1 ? found.caches : found.caches.stream().distinct().toList();
    if (caches.size() > 1 && found.keys.size() > 1) {
      findings.problem(
          "one object has %s caches and %s keys, so which key is in which cache is unclear"
              .formatted(caches.size(), found.keys.size()));
      return;
    }
    for (String cache : caches) {
      for (String key : found.keys) {
        findings.key(cache, key);
      }
    }
  }

  private void addTag(String name, CacheAndKeys loose) {
    loose.hasTag = true;
    findings.tag(name);
  }

  private void readEverything() throws IOException {
    if (json.hasToken(JsonToken.VALUE_TRUE)) {
      findings.everything();
    } else if (!json.hasToken(JsonToken.VALUE_FALSE) && !json.hasToken(JsonToken.VALUE_NULL)) {
      findings.problem(refusal("\"everything\" must be true or false"));
    }
  }

  /** A null field is an absent one. A null in a list is a name that the producer lost. */
  private void readNames(String what, Consumer<String> names) throws IOException {
    if (!json.hasToken(JsonToken.VALUE_NULL)) {
      oneOrMany(() -> readName(what, names));
    }
  }

  private void readName(String what, Consumer<String> names) throws IOException {
    switch (json.currentToken()) {
      case VALUE_STRING -> names.accept(json.getText());
      case VALUE_NUMBER_INT -> names.accept(Numbers.integerText(json.getText()));
      case VALUE_NUMBER_FLOAT -> {
        try {
          names.accept(Numbers.floatText(json.getText()));
        } catch (IllegalArgumentException e) {
          findings.badTarget(what + " is unclear: " + e.getMessage());
        }
      }
      default -> findings.badTarget(refusal(what + " must be a string or an integer"));
    }
  }

  /** These fields change nothing that is dropped, so another shape is like an unknown field. */
  private @Nullable String firstText(@Nullable String earlier) throws IOException {
    if (earlier == null && json.currentToken().isScalarValue()) {
      return json.getValueAsString();
    }
    json.skipChildren();
    return earlier;
  }

  /** Moves to the next field's value and returns its name in lower case, or null at the end. */
  private @Nullable String nextField() throws IOException {
    String name = json.nextFieldName();
    if (name == null) {
      return null;
    }
    json.nextToken();
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** The parser's limit on nesting bounds this recursion. */
  private void oneOrMany(ValueReader reader) throws IOException {
    if (json.hasToken(JsonToken.START_ARRAY)) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        oneOrMany(reader);
      }
    } else {
      reader.read();
    }
  }

  /** Skips the value, and says how it breaks the rule. */
  private String refusal(String rule) throws IOException {
    String found =
        switch (json.currentToken()) {
          case START_OBJECT -> "an object";
          case VALUE_STRING -> "the string " + Text.quote(json.getText());
          case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> "a number";
          default -> json.getText();
        };
    json.skipChildren();
    return rule + ", but is " + found;
  }

  private interface ValueReader {
    void read() throws IOException;
  }

  /** An object's "cache" and "key" fields, which come in any order and are joined at its end. */
  private static final class CacheAndKeys {
    final List<String> caches = new ArrayList<>();
    final List<String> keys = new ArrayList<>();
    boolean hasTag;
    boolean hasKeyField;
    boolean hasKeyObject;
    boolean hasUnclearKey;

    /** Whether a key, readable or not, came without a cache of its own. */
    boolean hasLooseKey;
  }
}
