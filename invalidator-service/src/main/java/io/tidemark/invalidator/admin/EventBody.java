package io.tidemark.invalidator.admin;

import io.tidemark.Invalidation;
import io.tidemark.Text;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import java.util.List;

/**
 * Reads an event from a request. From Kafka we apply whatever can be understood, since nobody is
 * there to ask. An operator is, so here any doubt refuses the whole event.
 */
final class EventBody {
  private static final List<String> FIELDS =
      List.of("tags", "keys", "caches", "id", "source", "reason");

  private EventBody() {}

  static Invalidation read(byte[] body) {
    DecodedEvent event = EventCodec.decode(body);
    String unknown = event.ignoredField();
    if (unknown != null) {
      throw new IllegalArgumentException(
          "the body's field " + Text.quote(unknown) + " is not one of " + FIELDS);
    }
    if (!event.problems().isEmpty()) {
      throw new IllegalArgumentException(
          "the body is not an event: " + String.join("; ", event.problems()));
    }
    Invalidation.Builder builder =
        Invalidation.builder().id(event.id()).source(event.source()).reason(event.reason());
    event.targets().forEach(builder::target);
    return builder.build();
  }
}
