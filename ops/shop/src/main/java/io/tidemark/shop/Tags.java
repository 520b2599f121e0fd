package io.tidemark.shop;

/** All that the two services share: a name for each piece of data that can change. */
final class Tags {
  private Tags() {}

  static String product(long id) {
    return "product:" + id;
  }

  static String category(long id) {
    return "category:" + id;
  }
}
