/**
 * The shop with made-up customers, so that the console and the dashboard have something to show.
 */
@NullMarked
package io.tidemark.shop.traffic;

import org.jspecify.annotations.NullMarked;
