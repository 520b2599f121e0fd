package io.tidemark.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The loader's caller gets the very object, and no caller sees another's change. */
class MutableValuesTest extends WithoutRedis {
  private static final TypeReference<List<String>> LIST = new TypeReference<>() {};

  @Test
  void aChangeReachesNobodyElse() {
    var cache = tidemark.cache("lists", Integer.class, LIST).build();
    List<String> loaded = new ArrayList<>(List.of("pen"));

    assertThat(cache.get(1, (key, load) -> loaded)).isSameAs(loaded);
    loaded.clear();
    cache.getIfPresent(1).clear();
    cache.getAll(List.of(1), (keys, load) -> Map.of()).get(1).clear();
    cache.getIfPresentAsync(1).join().clear();

    assertThat(cache.getIfPresent(1)).containsExactly("pen");
  }

  @Test
  void aWaiterGetsAnObjectOfItsOwn() throws Exception {
    var cache = tidemark.cache("bytes", Integer.class, byte[].class).build();
    byte[] loaded = {1};
    Gate gate = new Gate();
    var leader =
        call(
            () ->
                cache.get(
                    1,
                    (key, load) -> {
                      gate.pass();
                      return loaded;
                    }));
    gate.awaitArrival();
    var waiter = call(() -> cache.get(1, (key, load) -> new byte[0])).untilWaiting();
    gate.open();

    assertThat(leader.result()).isSameAs(loaded);
    assertThat(waiter.result()).isEqualTo(loaded).isNotSameAs(loaded);
  }

  @Test
  void immutableValuesAreSharedAndOthersOnRequest() {
    var cache = tidemark.cache("lists", Integer.class, LIST).build();
    var sharing = tidemark.cache("shared", Integer.class, LIST).copyOnRead(false).build();

    assertThat(cache.get(1, (key, load) -> List.of("pen"))).isSameAs(cache.getIfPresent(1));
    assertThat(sharing.get(1, (key, load) -> new ArrayList<>())).isSameAs(sharing.getIfPresent(1));
  }

  @Test
  void aValueThatCannotBeCopiedIsForItsLoaderAloneAndStillPassesOnItsTags() {
    var streams = tidemark.cache("streams", Integer.class, Object.class).build();
    var counts = cache("counts").build();
    Loader<Integer, Object, RuntimeException> stream =
        (key, load) -> {
          load.tag("rows");
          return Stream.of(1, 2);
        };

    counts.get(1, (key, load) -> (int) ((Stream<?>) streams.get(1, stream)).count());

    assertThat(streams.getIfPresent(1)).isNull();
    assertThat(counts.getIfPresent(1)).isEqualTo(2);
    invalidateTag("rows");
    assertThat(counts.getIfPresent(1)).isNull();
  }

  /** Equal by its id, with the constant hash that entities often have. */
  static final class Probe {
    int id;

    @Override
    public boolean equals(Object other) {
      return other instanceof Probe probe && probe.id == id;
    }

    @Override
    public int hashCode() {
      return 1;
    }
  }

  @Test
  void aKeyThatIsChangedAfterwardsDoesNotTakeItsEntryAlong() {
    var cache =
        tidemark.cache("rows", Probe.class, Integer.class).keyCodec(key -> "" + key.id).build();
    Probe probe = new Probe();

    for (probe.id = 0; probe.id < 3; probe.id++) {
      assertThat(cache.get(probe, (key, load) -> key.id)).isEqualTo(probe.id);
    }
  }
}
