/**
 * Reading the configuration file, so that it means what was typed or is refused by name.
 *
 * <p>Every scalar stays text until it is bound, and the setting's own type then says how to read
 * it. YAML's guess would make 5349 of the password {@code 012345}. No message quotes a value, since
 * any of them may be a password.
 */
@NullMarked
package io.tidemark.invalidator.config;

import org.jspecify.annotations.NullMarked;
