package io.tidemark.invalidator.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.Target;
import io.tidemark.invalidator.source.Checkpoint;
import io.tidemark.invalidator.source.Checkpoint.Position;
import io.tidemark.invalidator.source.Event;
import io.tidemark.protocol.Frame;
import io.tidemark.protocol.TargetId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.Uuid;

class BacklogTest {
  private static final Uuid TOPIC = new Uuid(1, 2);
  private static final int PARTITIONS = 3;
  private static final Checkpoint START = new Checkpoint(TOPIC, List.of());

  /** Two replicas take turns at random, and each frame moves the checkpoint that both go by. */
  @Property(seed = "1", tries = 30)
  void everyTargetGoesIntoExactlyOneBoundedFrame(@ForAll long seed) {
    Random random = new Random(seed);
    List<Event> events = events(random);
    List<Backlog> replicas =
        List.of(new Backlog(START, PARTITIONS), new Backlog(START, PARTITIONS));
    replicas.forEach(replica -> replica.add(events));

    List<TargetId> logged = new ArrayList<>();
    while (!replicas.get(0).isEmpty()) {
      Batch batch = replicas.get(random.nextInt(2)).nextBatch();
      assertThat(batch.targets().size()).isLessThanOrEqualTo(Frame.MAX_TARGETS);
      assertThat(batch.targets().stream().mapToInt(TargetId::encodedSize).sum())
          .isLessThanOrEqualTo(Frame.MAX_TARGET_BYTES);
      for (long fingerprint : batch.events()) {
        assertThat(batch.targets().containsAll(events.get((int) fingerprint).targets())).isTrue();
      }
      logged.addAll(batch.targets());
      Checkpoint stored = Checkpoint.decode(ByteBuffer.wrap(batch.checkpoint().encode()));
      replicas.forEach(replica -> assertThat(replica.advanceTo(stored)).isTrue());
    }

    assertThat(logged)
        .isEqualTo(events.stream().flatMap(event -> event.targets().stream()).toList());
  }

  @Example
  void checkpointThatWentBackNeedsASeek() {
    assertThat(new Backlog(at(5, 0), 1).advanceTo(at(4, 0))).isFalse();
  }

  @Example
  void checkpointCoversNeitherAnotherTopicNorATruncatedOne() {
    assertThat(at(5, 0).covers(at(5, 1))).isTrue();
    assertThat(at(5, 0).covers(at(4, 0))).isTrue();
    assertThat(at(5, 0).covers(at(6, 0))).isFalse();
    assertThat(at(5, 0).covers(at(4, 1))).isFalse();
    assertThat(at(5, 0).covers(new Checkpoint(new Uuid(3, 4), at(1, 0).positions()))).isFalse();
  }

  private static Checkpoint at(long offset, int leaderEpoch) {
    return new Checkpoint(TOPIC, List.of(new Position(offset, leaderEpoch, 0)));
  }

  private static List<Event> events(Random random) {
    List<Event> events = new ArrayList<>();
    for (int number = 0; number < 100; number++) {
      int size = random.nextInt(20) == 0 ? random.nextInt(3000) : random.nextInt(4);
      String padding = "x".repeat(random.nextInt(10) == 0 ? 900 : 0);
      List<TargetId> targets = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        targets.add(TargetId.of(new Target.Tag(number + "." + i + padding)));
      }
      events.add(new Event(random.nextInt(PARTITIONS), number, 0, targets, number));
    }
    return events;
  }
}
