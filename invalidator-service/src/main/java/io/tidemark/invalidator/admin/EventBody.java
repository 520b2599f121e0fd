package io.tidemark.invalidator.admin;

import io.tidemark.Invalidation;
import io.tidemark.Text;
import io.tidemark.event.DecodedEvent;
import io.tidemark.event.EventCodec;
import java.util.List;

/**
 * The event in a request. From Kafka we apply whatever can be understood, since nobody is there to
 * ask. An operator is, so here a doubt about what the event means refuses it. A bad target casts no
 * doubt on the good ones beside it.
 *
 * @param problems the targets that were left out or widened
 */
record EventBody(Invalidation event, List<String> problems) {
  private static final List<String> FIELDS =
      List.of("tags", "keys", "caches", "everything", "id", "source", "reason");

  static EventBody read(byte[] body) {
    DecodedEvent event = EventCodec.decode(body);
    String unknown = event.ignoredField();
    if (unknown != null) {
      throw new IllegalArgumentException(
          "the body's field " + Text.quote(unknown) + " is not one of " + FIELDS);
    }
    if (event.unclear()) {
      throw new IllegalArgumentException(
          "the body is not an event: " + String.join("; ", event.problems()));
    }
    Invalidation.Builder builder =
        Invalidation.builder().id(event.id()).source(event.source()).reason(event.reason());
    event.targets().forEach(builder::target);
    return new EventBody(builder.build(), event.problems());
  }
}
