/** {@code ops/run demo}: runs the shop across two regions and checks what its readers see. */
@NullMarked
package io.tidemark.shop.demo;

import org.jspecify.annotations.NullMarked;
