package io.tidemark.spring;

import io.tidemark.client.Integration;
import io.tidemark.client.Tidemark;
import io.tidemark.client.codec.ObjectCodec;

/** What the caches and the annotated methods of one application share. */
record Services(
    Tidemark tidemark,
    Integration integration,
    ObjectCodec objects,
    Transactions transactions,
    Evictions evictions) {}
