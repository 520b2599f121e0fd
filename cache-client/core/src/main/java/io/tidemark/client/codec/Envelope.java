package io.tidemark.client.codec;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The outside of an encoded value. The checksum makes damage a miss rather than another value.
 *
 * <pre>
 * checksum:4  version:1  end of graph:4  graph  (length  JDK stream)*
 * </pre>
 */
record Envelope(Input graph, List<byte[]> streams, int size) {
  static final int VERSION = 1;

  private static final int CHECKSUM = Integer.BYTES;
  private static final int HEADER = CHECKSUM + 1 + Integer.BYTES;

  static Output start() throws MalformedException {
    Output out = new Output();
    out.writeFixed(0);
    out.writeByte(0);
    return out;
  }

  static byte[] finish(Output out, List<byte[]> streams) throws MalformedException {
    int end = out.size();
    for (byte[] stream : streams) {
      out.writeBytes(stream);
    }
    byte[] bytes = out.toArray();
    ByteBuffer.wrap(bytes).put(CHECKSUM, (byte) VERSION).putInt(CHECKSUM + 1, end);
    return seal(bytes);
  }

  static byte[] seal(byte[] bytes) {
    ByteBuffer.wrap(bytes).putInt(checksum(bytes));
    return bytes;
  }

  static Envelope open(byte[] bytes) throws MalformedException {
    ByteBuffer header = ByteBuffer.wrap(bytes);
    if (bytes.length < HEADER || header.getInt() != checksum(bytes) || header.get() != VERSION) {
      throw new MalformedException("the bytes are damaged, or in another format");
    }
    int end = header.getInt();
    if (end < HEADER || end > bytes.length) {
      throw new MalformedException("the bytes end too soon");
    }
    List<byte[]> streams = new ArrayList<>();
    Input rest = new Input(bytes, end, bytes.length);
    while (!rest.isAtEnd() && streams.size() < Stacks.MAX_DEPTH) {
      streams.add(rest.readBytes());
    }
    return new Envelope(new Input(bytes, HEADER, end), streams, bytes.length);
  }

  private static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, CHECKSUM, bytes.length - CHECKSUM);
    return (int) crc.getValue();
  }
}
