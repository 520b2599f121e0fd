package io.tidemark.chaos.reader;

import io.tidemark.chaos.history.Journal;

/** What a scenario can ask of a read service. It runs one lasting instance at a time. */
public interface Control {
  /** Builds the instance, and has it read every row but the slow ones. */
  void open(Plan plan);

  void startReading();

  void startReadingUniqueKeys();

  /** Starts another instance to look in L2 for those written, and then reads them all. */
  void revisitDormant(int firstUnwritten);

  Status status();

  /** Starts another instance, which reads the busy rows once and closes. */
  void admitNewcomer();

  void stopReading();

  /** Starts another instance, which audits what L2 has of these rows and says how many that is. */
  int auditL2(int[] rows);

  /** Has the lasting instance read those again, and the rows given with their pages. */
  void audit(int[] pages);

  /** Closes the instance, and returns its journal and those of the others. */
  Journal[] finish();
}
