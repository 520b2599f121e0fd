package io.tidemark.chaos.reader;

/**
 * How an instance says it is doing. It paces a scenario, and excuses nothing.
 *
 * @param appliedUpTo it has applied all that was acknowledged before this time
 * @param awaitedVersion the newest write for which {@code await} has returned
 */
public record Status(boolean blind, long appliedUpTo, int awaitedVersion) {}
