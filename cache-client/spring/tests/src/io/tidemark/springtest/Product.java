package io.tidemark.springtest;

record Product(long id, int category, String name) {}
