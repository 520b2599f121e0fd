package io.tidemark.client.codec;

import static io.tidemark.client.codec.RoundTrip.codec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class DamagedBytesTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 20_000);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final ObjectCodec codec = codec();

  @Test
  void anyDamageIsNoticed() throws Exception {
    byte[] bytes = codec.encode(List.of("tea", 1L, ClassesTest.hooked()));
    for (int i = 0; i < bytes.length; i++) {
      byte[] flipped = bytes.clone();
      flipped[i] ^= 1;
      byte[] cut = Arrays.copyOf(bytes, i);

      assertThatThrownBy(() -> codec.decode(flipped)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> codec.decode(cut)).isInstanceOf(IOException.class);
    }
  }

  /** The checksum is repaired, so that the damage reaches the parser and the hooks. */
  @Test
  void seededDamageGivesAValueOrAnIoExceptionInBoundedMemory() throws Exception {
    List<Object> values = new ArrayList<>(JdkValuesTest.samples());
    values.add(ClassesTest.hooked());
    for (int seed = 0; seed < 100; seed++) {
      values.add(new Graphs(seed, false).value());
    }
    List<byte[]> corpus = new ArrayList<>();
    for (Object value : values) {
      corpus.add(codec.encode(value));
    }
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] bytes = damage(corpus.get(random.nextInt(corpus.size())), random);
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        codec.decode(bytes);
      } catch (IOException e) {
        assertThat(e.getMessage()).as("round %d", round).doesNotContain("OutOfMemoryError");
        refused++;
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
          .as("round %d", round)
          .isLessThan(64 << 20);
    }
    assertThat(refused).isBetween(ROUNDS / 2, ROUNDS - 1);
  }

  @Test
  void nestedCountsCannotClaimTheSameBytes() throws Exception {
    Output out = Envelope.start();
    for (int i = 0; i < 1000; i++) {
      out.writeByte(tag(ArrayList.class));
      out.writeNumber(900_000);
    }
    out.writeBytes(new byte[1_000_000]);

    assertMalformed(out, "count exceeds");
  }

  @Test
  void depthIsBounded() throws Exception {
    Output out = Envelope.start();
    for (int i = 0; i < 100_000; i++) {
      out.writeByte(Tag.WATCHED);
    }

    assertMalformed(out, "too deeply");
  }

  @Test
  void nestedSetsAreNotHashedForEver() throws Exception {
    Set<Object> root = new HashSet<>();
    Set<Object> left = root;
    Set<Object> right = new HashSet<>();
    for (int i = 0; i < 100; i++) {
      Set<Object> a = new HashSet<>(Set.of("a"));
      Set<Object> b = new HashSet<>();
      Collections.addAll(left, a, b);
      Collections.addAll(right, a, b);
      left = a;
      right = b;
    }
    byte[] bytes =
        new GraphWriter(new Forms(List.of()), new KnownClasses(), false, Set.of(), Stacks.MAX_DEPTH)
            .writeValue(root);

    assertThatThrownBy(() -> codec.decode(bytes)).hasMessageContaining("too long to hash");
  }

  @Test
  void collidingKeysAreNotComparedForEver() throws Exception {
    for (Class<?> set : List.of(HashSet.class, Set.of().getClass())) {
      Output out = Envelope.start();
      out.writeByte(tag(set));
      out.writeNumber(100_000);
      for (long i = 0; i < 100_000; i++) {
        out.writeByte(tag(Long.class));
        out.writeNumber(i << 32 | i);
      }

      assertMalformed(out, "too long to hash");
    }
  }

  @Test
  void arrayInAJdkStreamIsBounded() throws Exception {
    byte[] bytes = codec.encode(Collections.nCopies(0x12345, "a"));
    for (int i = 0; i < bytes.length - 3; i++) {
      if (ByteBuffer.wrap(bytes).getInt(i) == 0x12345) {
        ByteBuffer.wrap(bytes).putInt(i, Integer.MAX_VALUE - 8);
      }
    }

    assertThatThrownBy(() -> codec.decode(Envelope.seal(bytes))).hasMessageContaining("too large");
  }

  private void assertMalformed(Output out, String phrase) throws IOException {
    byte[] bytes = Envelope.finish(out, List.of());
    assertThatThrownBy(() -> codec.decode(bytes))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(phrase);
  }

  private static int tag(Class<?> type) {
    return Builtins.of(type).tag;
  }

  private static byte[] damage(byte[] original, Random random) {
    byte[] bytes = original.clone();
    for (int n = 1 + random.nextInt(3); n > 0; n--) {
      int at = 9 + random.nextInt(bytes.length - 9);
      int length = 1 + random.nextInt(Math.min(16, bytes.length - at));
      switch (random.nextInt(5)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt(80);
        case 2 -> bytes[at] = (byte) (0x70 + random.nextInt(16)); // The JDK's own tags.
        case 3 -> Arrays.fill(bytes, at, at + length, (byte) (random.nextBoolean() ? 0x7F : 0xFF));
        default ->
            System.arraycopy(
                original, random.nextInt(bytes.length - length + 1), bytes, at, length);
      }
    }
    return Envelope.seal(bytes);
  }
}
