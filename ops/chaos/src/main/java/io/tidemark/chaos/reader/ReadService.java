package io.tidemark.chaos.reader;

import static java.util.Objects.requireNonNull;

import io.tidemark.chaos.history.Journal;
import io.tidemark.chaos.workload.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The child JVM. It serves one scenario after another, and so stays compiled. */
public final class ReadService implements Control {
  private static final Rows[] PRELOADED =
      EnumSet.complementOf(EnumSet.of(Rows.SLOW)).toArray(Rows[]::new);

  private final List<Journal> journals = new ArrayList<>();
  private @Nullable Instance lasting;

  private ReadService() {}

  public static void main(String[] args) throws IOException {
    Remote.serve(new ReadService(), Integer.parseInt(args[0]));
  }

  @Override
  public void open(Plan plan) {
    journals.clear();
    lasting = new Instance(plan);
    lasting.readEvery(false, PRELOADED);
  }

  @Override
  public void startReading() {
    lasting().startReading();
  }

  @Override
  public void startReadingUniqueKeys() {
    lasting().startReadingUniqueKeys();
  }

  @Override
  public void revisitDormant(int firstUnwritten) {
    Instance newcomer = newcomer();
    newcomer.readCached(
        false, Rows.of(Rows.DORMANT).subList(0, firstUnwritten - Rows.DORMANT.first()));
    journals.add(newcomer.close());
    lasting().readEvery(false, Rows.DORMANT);
  }

  @Override
  public Status status() {
    return lasting().status();
  }

  @Override
  public void admitNewcomer() {
    Instance newcomer = newcomer();
    newcomer.readEvery(false, Rows.HOT, Rows.RANKING, Rows.WARM);
    journals.add(newcomer.close());
  }

  @Override
  public void stopReading() {
    lasting().stopReading();
  }

  @Override
  public int auditL2(int[] rows) {
    Instance newcomer = newcomer();
    int cached = newcomer.readCached(true, Arrays.stream(rows).boxed().toList());
    journals.add(newcomer.close());
    return cached;
  }

  @Override
  public void audit(int[] pages) {
    lasting().auditPages(Arrays.stream(pages).boxed().toList());
    lasting().readEvery(true, PRELOADED);
  }

  @Override
  public Journal[] finish() {
    journals.add(lasting().close());
    lasting = null;
    return journals.toArray(Journal[]::new);
  }

  private Instance newcomer() {
    return new Instance(lasting().plan().newcomer(journals.size() + 1));
  }

  private Instance lasting() {
    return requireNonNull(lasting, "no instance is open");
  }
}
