package io.tidemark.chaos.workload;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tidemark.Namespace;
import io.tidemark.Receipt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * The source of truth: a file of 64-bit words that every process maps, and that no fault touches.
 * It has each row's recent versions, and the receipts that the writer hands to readers.
 */
public final class Database {
  private static final VarHandle WORDS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Versions kept of a row: over two seconds' worth, at the highest rate of writes. */
  private static final int DEPTH = 256;

  private static final int MAX_RECEIPTS = 1 << 19;
  private static final int RECEIPT_WORDS = 4;

  /** A row is its count of writes, and then a ring of version and commit time. */
  private static final int ROW_WORDS = 1 + 2 * DEPTH;

  private static final int CONTESTED = 0;
  private static final int NEXT_SLOW = 1;
  private static final int RECEIPT_COUNT = 2;
  private static final int ROWS = 3;
  private static final int RECEIPTS = ROWS + Rows.COUNT * ROW_WORDS;
  private static final long BYTES = (RECEIPTS + (long) MAX_RECEIPTS * RECEIPT_WORDS) * Long.BYTES;

  private final ByteBuffer file;

  /** A write's receipt. */
  public record Posted(int version, Receipt receipt) {}

  public Database(Path path) {
    try (FileChannel channel = FileChannel.open(path, CREATE, READ, WRITE)) {
      file = channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For one thread of one process only. */
  void commit(int row, int version, long now) {
    long writes = get(start(row)) + 1;
    set(slot(row, writes), version);
    set(slot(row, writes) + 1, now);
    set(start(row), writes);
  }

  /** The row as a replica has it that is {@code lagNanos} behind. */
  public int read(int row, long lagNanos) {
    long newest = get(start(row));
    long asOf = System.nanoTime() - lagNanos;
    long writes = newest;
    while (writes > Math.max(0, newest - DEPTH / 2) && get(slot(row, writes) + 1) > asOf) {
      writes--;
    }
    return writes == 0 ? 0 : (int) get(slot(row, writes));
  }

  /** Tells readers which row is about to be written again, so that their loads race that write. */
  void contest(int row) {
    set(CONTESTED, row);
  }

  public int contested() {
    return (int) get(CONTESTED);
  }

  /** Tells readers which slow row is about to be written, so that they start loading it. */
  void announceSlow(int row) {
    set(NEXT_SLOW, row);
  }

  /** Not a slow row until the first has been announced. */
  public int announcedSlow() {
    return (int) get(NEXT_SLOW);
  }

  synchronized void post(int version, Receipt receipt) {
    int count = receiptCount();
    int at = RECEIPTS + count * RECEIPT_WORDS;
    set(at, version);
    set(at + 1, receipt.partition());
    set(at + 2, receipt.offset());
    set(at + 3, receipt.fingerprint());
    set(RECEIPT_COUNT, count + 1);
  }

  public int receiptCount() {
    return (int) get(RECEIPT_COUNT);
  }

  public Posted receipt(int index, Namespace namespace) {
    int at = RECEIPTS + index * RECEIPT_WORDS;
    return new Posted(
        (int) get(at), new Receipt(namespace, (int) get(at + 1), get(at + 2), get(at + 3)));
  }

  private static int start(int row) {
    return ROWS + row * ROW_WORDS;
  }

  private static int slot(int row, long write) {
    return start(row) + 1 + 2 * (int) (write % DEPTH);
  }

  private long get(int word) {
    return (long) WORDS.getVolatile(file, word * Long.BYTES);
  }

  private void set(int word, long value) {
    WORDS.setVolatile(file, word * Long.BYTES, value);
  }
}
