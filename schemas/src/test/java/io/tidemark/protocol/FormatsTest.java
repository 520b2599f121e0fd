package io.tidemark.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.Namespace;
import io.tidemark.Target;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class FormatsTest {
  private static final Namespace SHOP = new Namespace("shop");

  /** Few characters, all of which mean something in a key name, so that near misses are common. */
  @Provide
  Arbitrary<Target> targets() {
    Arbitrary<String> text =
        Arbitraries.of("a", ":", "1", "k", "{", "}", "\n", "é", "\uD83D\uDE00")
            .list()
            .ofMinSize(1)
            .ofMaxSize(4)
            .map(parts -> String.join("", parts));
    return Arbitraries.oneOf(
        text.map(Target.Tag::new),
        text.map(Target.Cache::new),
        Combinators.combine(text, text).as(Target.Key::new));
  }

  @Provide
  Arbitrary<List<TargetId>> ids() {
    return targets().map(TargetId::of).list().ofMaxSize(20);
  }

  @Property(seed = "1", tries = 2000)
  void anIdSpellsExactlyOneTarget(@ForAll("targets") Target target) {
    assertThat(TargetId.wrap(TargetId.of(target).bytes()).target()).isEqualTo(target);
  }

  @Property(seed = "2", tries = 300)
  void keyNamesParseBackWhateverTheyHold(
      @ForAll("targets") Target target, @ForAll @IntRange(min = 1, max = 64) int count) {
    TargetId id = TargetId.of(target);
    Bucket bucket = new Layout(SHOP, count).bucketOf(id);

    assertThat(Bucket.parse(bucket.index(id)))
        .isEqualTo(new Bucket.Key(bucket, count, Bucket.Kind.INDEX, id));
    assertThat(Bucket.parse(bucket.detached(id)))
        .isEqualTo(new Bucket.Key(bucket, count, Bucket.Kind.DETACHED, id));
    assertThat(Bucket.parse(bucket.lease(id)).kind()).isEqualTo(Bucket.Kind.OTHER);
    if (id.isKey()) {
      assertThat(Bucket.parse(bucket.entry(id)))
          .isEqualTo(new Bucket.Key(bucket, count, Bucket.Kind.ENTRY, id));
    }
  }

  @Property(seed = "3", tries = 300)
  void entryRoundTrips(
      @ForAll("ids") List<TargetId> targets,
      @ForAll long stamp,
      @ForAll int shape,
      @ForAll boolean present,
      @ForAll byte[] value) {
    Entry entry =
        new Entry(
            stamp,
            targets,
            stamp + 1,
            stamp + 2,
            7,
            shape,
            present ? ByteBuffer.wrap(value) : null);

    assertThat(Entry.decode(entry.encode())).isEqualTo(entry);
  }

  @Property(seed = "4", tries = 500)
  void damagedOrTruncatedEntryIsRefused(
      @ForAll("ids") List<TargetId> targets, @ForAll byte[] value, @ForAll int place) {
    byte[] bytes = new Entry(1, targets, 2, 3, 4, 5, ByteBuffer.wrap(value)).encode();
    int at = Math.floorMod(place, bytes.length);
    byte[] truncated = Arrays.copyOf(bytes, at);
    bytes[at] = (byte) ~bytes[at];

    assertThatThrownBy(() -> Entry.decode(bytes)).isInstanceOf(FormatException.class);
    assertThatThrownBy(() -> Entry.decode(truncated)).isInstanceOf(FormatException.class);
  }

  @Property(seed = "5", tries = 300)
  void frameRoundTripsAndIsRefusedWhenCutShort(
      @ForAll("ids") List<TargetId> targets, @ForAll List<Long> events, @ForAll int place) {
    byte[] body = Frame.body(targets, events);
    ByteBuffer frame = ByteBuffer.allocate(41 + body.length);
    frame.put((byte) 1).putLong(4).putLong(3).putLong(2).putLong(1).putLong(5).put(body);
    byte[] cut = Arrays.copyOf(frame.array(), Math.floorMod(place, frame.capacity()));

    assertThat(Frame.decode(frame.array())).isEqualTo(new Frame(4, 3, 2, 1, 5, targets, events));
    assertThatThrownBy(() -> Frame.decode(cut)).isInstanceOf(FormatException.class);
  }

  /** What is in users' Redis must stay readable: a change here needs a new version. */
  @Example
  void versionOneStaysAsItIs() {
    TargetId key = TargetId.of(new Target.Key("products", "42"));
    List<TargetId> tags = List.of(TargetId.of(new Target.Tag("a")));
    byte[] entry = new Entry(1, tags, 2, 3, 4, 5, ByteBuffer.wrap(new byte[] {6})).encode();

    assertThat(new String(new Layout(SHOP, 32).bucketOf(key).entry(key), UTF_8))
        .isEqualTo("tm1:shop:32:{21}:k:8:products:42");
    assertThat(new String(new LogKeys(SHOP).head(), UTF_8)).isEqualTo("tm1:{shop}:head");
    assertThat(HexFormat.of().formatHex(entry, 0, entry.length - Integer.BYTES))
        .isEqualTo(
            "01"
                + "0000000000000001"
                + "00000007"
                + "0001"
                + "0003743a61"
                + "0000000000000002"
                + "0000000000000003"
                + "00000004"
                + "00000005"
                + "01"
                + "06");
  }

  @Example
  void largestLayoutHasADistinctSlotForEveryBucket() {
    assertThat(new Layout(SHOP, Layout.MAX_BUCKETS).buckets())
        .hasSize(Layout.MAX_BUCKETS)
        .doesNotHaveDuplicates();
  }
}
