package io.tidemark.springtest;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A new application for each test, so that none depends on what another has loaded. */
@Timeout(30)
abstract class InMemory {
  final Source source = new Source();
  final App app = App.inMemory(source);
  final Catalog catalog = app.catalog();

  @AfterEach
  void close() {
    app.close();
  }
}
