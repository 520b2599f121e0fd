/**
 * Runs a case twice, first on a reference and then on Tidemark, and compares the two runs.
 *
 * <p>The reference is {@code RedisCacheManager} with its defaults. Where that refuses a case or
 * gets it wrong, the reference is the same code with no cache. Results must be equal, and Tidemark
 * must not run the cached methods more often than the case states.
 */
package io.tidemark.differential.harness;
