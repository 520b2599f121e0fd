package io.tidemark.differential.harness;

/** What stands behind an application's cache annotations. */
enum Side {
  REDIS("RedisCacheManager"),
  UNCACHED("uncached code"),
  BOOT("the manager that Boot picks"),
  TIDEMARK("Tidemark");

  private final String title;

  Side(String title) {
    this.title = title;
  }

  @Override
  public String toString() {
    return title;
  }
}
