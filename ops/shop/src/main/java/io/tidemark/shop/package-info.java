/**
 * A small shop that uses Tidemark. Read {@link io.tidemark.shop.ReadService}, which tags what it
 * caches, and then {@link io.tidemark.shop.WriteService}, which invalidates those tags.
 */
@NullMarked
package io.tidemark.shop;

import org.jspecify.annotations.NullMarked;
