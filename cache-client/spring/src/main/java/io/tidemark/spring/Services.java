package io.tidemark.spring;

import io.tidemark.client.Integration;
import io.tidemark.client.Tidemark;

/** What the caches and the annotated methods of one application share. */
record Services(
    Tidemark tidemark,
    Integration integration,
    ValueTypes types,
    Transactions transactions,
    Evictions evictions) {}
