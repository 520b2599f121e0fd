package io.tidemark.chaos.reader;

/** The value that is cached. */
record Row(int id, int version) {}
